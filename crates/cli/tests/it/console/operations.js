const assert = require("node:assert/strict");
const run = require("./browser.js");

run({}, async (t) => {
  const { page, byId, press, follow, sees, shot } = t;
  const rows = (count) =>
    page.waitForFunction((it) => document.querySelectorAll("tbody tr").length === it, count);

  await page.goto("/console");
  await t.signIn();
  await rows(25);
  await shot("stacks");
  await follow("Next");
  await rows(2);
  await page.getByRole("searchbox").fill("her-2");
  await rows(7);
  await page.getByLabel("Status").selectOption("running");
  await sees("h2", "Nothing matches");
  await page.getByRole("searchbox").fill("");
  await rows(1);

  await follow("slow");
  await sees("#events", "time_sleep.wait");
  await sees(".node.busy", "wait");
  // The second poll starts only after the first was handled, which must leave the page as it is.
  const unchangedPoll = () => page.waitForResponse((it) => it.status() === 304);
  await unchangedPoll();
  await unchangedPoll();
  assert.equal(await page.locator(".node.busy").count(), 1);
  await page.getByLabel("Theme").selectOption("dark");
  await shot("creating-dark");
  await press("Cancel operation");
  await sees("#status", "Creation failed");
  await shot("failed-dark");
  await follow("Continue creating");
  assert.equal(await byId("p.wait").inputValue(), "600s");
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await byId("p.wait").fill("1ms");
  await page.getByLabel("Protect from deletion").check();
  await press("Continue creating");
  await sees("#status", "Created");

  await follow("Delete");
  await shot("protected");
  await press("Turn protection off");
  await sees("#status", "Created");
  await page.getByLabel("Language").selectOption("ja");
  await sees("#status", "作成完了");
  await shot("japanese-dark");
  await page.getByLabel("言語").selectOption("zh-CN");
  await sees("#status", "创建成功");
});
