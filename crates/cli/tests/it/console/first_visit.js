const assert = require("node:assert/strict");
const run = require("./browser.js");

run({}, async (t) => {
  const { page, byId, press, follow, sees, shot } = t;
  await page.goto("/");
  await t.signIn();
  await follow("Create stack");
  await shot("empty-library");
  await follow("Start from an example");
  await press("Save");
  await sees(".finding", "No problems found");
  await follow("Create stack");
  await byId("name").fill("first");
  await press("Create stack");
  await sees("#status", "Created");

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press("Copy server_names");
  await sees("#outputs", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(JSON.parse(copied), ["web-1", "web-2"]);
  await shot("first-stack");

  await follow("Delete");
  await page.getByText("Keep only some resources").click();
  await page.getByLabel("terraform_data.network").check();
  await byId("name").fill("first");
  await shot("delete-keeping");
  await press("Delete stack");
  await sees("#kept tr", /terraform_data.network[^]*Kept/);
  assert.equal(await page.locator("#kept tbody tr").count(), 1);
  await shot("kept");
});
