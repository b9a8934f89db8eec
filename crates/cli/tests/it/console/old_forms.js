const assert = require("node:assert/strict");
const run = require("./browser.js");

run({}, async (t) => {
  const { page, byId, press, follow, sees, shot, rostf } = t;
  await page.goto("/console");
  await t.signIn();
  await follow("web");

  // An edit clears a preview, and marks one that is still being made.
  await follow("Update");
  await press("Preview");
  await sees("#result", "No resource changes");
  await byId("p.note").fill("first");
  assert.equal(await byId("result").textContent(), "");
  await page.route("**/deploy*", async (route) => {
    if (route.request().postData()?.includes("intent=preview")) await byId("p.note").fill("mine");
    await route.continue().catch(() => {});
  });
  await press("Preview");
  await sees("#result", "The form has changed since");
  await page.unrouteAll();

  // Protection and tags that were set meanwhile stay, and so does the timeout.
  await byId("tags").fill("mine=1");
  rostf("deploy app.yml --name web --yes -p size=7 --tag theirs=2 --timeout 15m");
  rostf("protect web");
  await press("Update stack");
  await sees("#result", "Nothing was done");
  await sees("#result", "local:");
  await sees("#result tr", /size\s*"1"\s*"7"/);
  assert.equal(await byId("p.note").inputValue(), "mine");
  await shot("conflict");
  await byId("p.size").fill("7");
  await press("Update stack");
  await press("Keep my values");

  // The template in the select is the one that is deployed.
  await page.getByLabel("Template").selectOption({ label: "other · v1" });
  await byId("p.extra").waitFor();
  await page.getByRole("button", { name: "Update stack" }).dblclick();
  await sees("#status", "Updated");
  await sees("#parameters", /extra\s*x/);
  await sees("#parameters", /note\s*mine/);
  const stack = rostf("show web");
  assert.equal(stack.DeletionProtection, "Enabled");
  assert.equal(stack.TimeoutInMinutes, 15);
  assert.deepEqual(stack.Tags.map((tag) => tag.Key), ["mine", "theirs"]);

  // The history is compared and rolled back.
  await follow("History");
  await sees("#history", "Revision 3");
  assert.equal(await page.locator("#history tbody tr").count(), 3);
  await shot("history");
  await follow("Revision 1");
  await page.getByLabel("Compare with").selectOption("3");
  await press("Compare");
  await sees("#template-diff .removed", 'variable "extra"');
  await shot("revision");
  await page.getByRole("button", { name: "Roll back to this revision" }).dblclick();
  await sees("#template-diff .removed", 'variable "extra"');
  await shot("rollback");
  await press("Execute");
  await sees("#outputs dd", "1");
  assert.equal(rostf("show web").TimeoutInMinutes, 15);

  // The page of a deleted change set says who deleted it.
  await follow("Update");
  await press("Create change set");
  await sees("#status", "Ready");
  const changeSet = page.url();
  await press("Delete");
  await page.waitForURL(/stacks/);
  await page.goto(changeSet);
  await sees(".notice", "deleted this change set");
  await shot("deleted-change-set");
});
