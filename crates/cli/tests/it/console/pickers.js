const assert = require("node:assert/strict");
const run = require("./browser.js");

run({}, async (t) => {
  const { page, byId, press, follow, sees, holds } = t;
  const deployed = async (status) => {
    await sees("#status", status);
    return JSON.parse(await page.locator("#outputs dd").textContent());
  };
  const edited = (edit) =>
    Promise.all([page.waitForResponse((it) => it.request().method() === "POST"), edit()]);
  await page.goto("/console/templates");
  await t.signIn();
  await follow("Create stack");

  // A value of another region is cleared, whether or not the operator lists the new region's zones.
  await byId("p.zone").selectOption("zone-a");
  await byId("p.network").fill("vpc-1");
  await byId("region").fill("cn-beijing");
  await page.locator('input[id="p.zone"]').waitFor();
  await holds("p.network", /^$/);
  assert.equal(await byId("p.zone").inputValue(), "");
  assert.equal(await byId("field.p.zones").locator(".control").count(), 0);
  await byId("region").fill("cn-hangzhou");

  // A list with a picker is a multiple choice.
  await byId("field.p.zones").getByLabel("zone-a").check();
  await byId("field.p.zones").getByLabel("zone-b").check();

  // A default that the operator does not list can be chosen again.
  await edited(() => byId("p.machine").selectOption("small"));
  await byId("p.gpu").fill("small");
  await t.fault("p.gpu", "must match");
  await byId("p.machine").selectOption("medium");
  await byId("p.gpu").fill("gpu-1");

  await byId("search.p.letters").fill("K");
  assert.deepEqual(await byId("several.p.letters").locator(".control:visible").evaluateAll((all) => all.map((it) => it.value)), ["a", "k"]);
  await byId("search.p.month").fill("emb");
  assert.deepEqual(await byId("matches.p.month").locator("button").allTextContents(), ["September", "November", "December"]);
  await byId("p.names.0").fill("one,two");
  await t.fault("p.names.0", "cannot contain a comma");
  await t.shot("pickers");
  await press("November");
  await byId("p.names.0").fill("two");

  assert.ok(!(await byId("p.tier").isEditable()));
  assert.equal(await byId("p.tier").inputValue(), "gold");
  await sees('[id="fixed.p.tier"]', "auto.tfvars");

  // Each way of leaving the page asks first, and a refusal keeps what was typed.
  await byId("name").fill("web");
  for (const leave of [
    () => page.getByLabel("Language").selectOption("ja"),
    () => page.getByRole("link", { name: "Summer" }).click({ noWaitAfter: true }),
    () => page.evaluate(() => void setTimeout(() => history.back())),
  ]) {
    await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.dismiss()), leave()]);
    assert.equal(await byId("p.gpu").inputValue(), "gpu-1");
  }
  assert.equal(await page.getByLabel("Language").inputValue(), "en");

  await page.context().clearCookies();
  await byId("sheet").dispatchEvent("refresh");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Access key ID").fill(process.env.KEY_ID);
  await dialog.getByLabel("Access key secret").fill("wrong");
  await press("Sign in");
  await sees("dialog .notice", "the secret is wrong");
  await t.shot("session-ended");
  await dialog.getByLabel("Access key secret").fill(process.env.KEY_SECRET);
  await press("Sign in");
  await press("Create stack");

  const values = {
    zone: "",
    network: "",
    zones: ["zone-b", "zone-a"],
    machine: "medium",
    gpu: "gpu-1",
    month: "November",
    names: ["two"],
    tier: "gold",
    backup: null,
  };
  assert.deepEqual(await deployed("Created"), values);

  // An optional object can have only its defaults, and an update leaves it so.
  const backup = { bucket: null, days: 7, enabled: true };
  await follow("Update");
  await byId("p.backup").check();
  await press("Update stack");
  assert.deepEqual(await deployed("Updated"), { ...values, backup });
  await follow("Update");
  assert.ok(await byId("p.backup").isChecked());
});
