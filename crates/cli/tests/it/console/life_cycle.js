const assert = require("node:assert/strict");
const fs = require("node:fs");
const run = require("./browser.js");

const SERIAL = "12345678901234567891";
const PASSWORD = "typed-s3cr3t";

run({ secret: new RegExp(`s3cr3t|${process.env.KEY_SECRET}`) }, async (t) => {
  const { page, byId, press, follow, sees, shot } = t;
  const output = (name, text) =>
    page.locator(`#outputs div:has(> dt > [title="${name}"]) dd`).getByText(text, { exact: true }).waitFor();

  await page.goto("/console/templates");
  await t.signIn("wrong");
  await sees(".notice", "the secret is wrong");
  await shot("sign-in");
  await t.signIn();
  await sees("h2", "No templates yet");
  assert.equal(await page.evaluate(() => document.cookie), "");
  await follow("Stacks");
  await sees("h2", "No stacks yet");
  await shot("no-stacks");

  // An invalid template is rejected with its diagnostics, and a valid one is saved.
  await follow("Add a template");
  await byId("source").fill(fs.readFileSync("shop.yml", "utf8").replace("var.serial", "var.serail"));
  await sees("#findings", "serail");
  await shot("editor");
  await byId("name").fill("shop");
  await press("Save");
  await sees("#result", "refused");
  await page.locator("[type=file]").setInputFiles("shop.yml");
  await sees("#findings", "No problems found");
  await press("Save");
  await sees(".listing", "Default: **************");
  await shot("template");
  await follow("New version");
  await sees(".notice", "secret default");
  await byId("source").fill(`${fs.readFileSync("shop.yml", "utf8")}# Again.\n`);
  await press("Save");
  await sees(".heading .tag", "v2");
  await follow("Templates");
  await shot("templates");

  // The form.
  await follow("Create stack");
  await sees("label", 'Host <script>alert("label")</script>');
  assert.equal(await byId("help.p.host").locator("font, br, a[href]").count(), 3);
  await press("Create stack");
  await t.fault("p.host", "This is required.");
  await byId("name").fill("shop");
  await byId("p.host").fill("WWW");
  await t.fault("p.host", "Only lower-case letters.");
  await byId("p.host").fill("shop");
  await t.fault("p.host", "That name is taken.");
  await shot("form-faults");
  await byId("p.host").fill("www");
  await t.noFault("p.host");
  assert.ok(await byId("p.days").isHidden());
  await byId("p.backup").press("Space");
  await byId("p.days").fill("31");
  await t.fault("p.days", "at most 30");
  await byId("p.days").fill("14");
  await byId("p.serial").fill(SERIAL);
  await byId("p.password").fill(PASSWORD);
  await byId("again.p.password").fill("other");
  await t.fault("p.password", "differ");
  await byId("again.p.password").fill(PASSWORD);
  await byId("tags").fill("team=<script>alert('tag')</script>");
  await press("Preview");
  await sees("#result", "terraform_data.database");
  assert.doesNotMatch(await page.content(), /s3cr3t/);
  await shot("preview");

  // The page shows the progress of the creation without a reload.
  await press("Create stack");
  await sees("#status", "Creating");
  await page.evaluate(() => (window.isSamePage = true));
  await sees("#status", "Created");
  assert.ok(await page.evaluate(() => window.isSamePage));
  await output("serial", SERIAL);
  await output("days", "14");
  await output("password", "******");
  await output("note", "<script>alert('output')</script>");
  await sees('#outputs a[href="https://www.example.com/"]', "www");
  await sees(".tag", "team=<script>alert('tag')</script>");
  assert.equal(await page.locator(".node.good").count(), 3);
  assert.equal(await page.locator(".graph path").count(), 2);
  await shot("stack");
  for (const [tab, text] of [
    ["Resources", '["<script>alert(1)</script>"]'],
    ["Events", "time_sleep.network"],
    ["Logs", '["<script>alert(1)</script>"]: Creation complete'],
    ["Drift", "Not checked"],
  ]) {
    await follow(tab);
    await sees(`#${tab.toLowerCase()}`, text);
    assert.doesNotMatch(await page.locator("main").innerText(), /state changed/);
    await shot(tab);
  }
  await press("Check for drift");
  await sees("#drift header", "In sync");
  await shot("drift");

  // An update through a change set keeps the secret. A field that becomes hidden returns to its
  // default.
  await follow("Update");
  assert.equal(await byId("p.serial").inputValue(), SERIAL);
  await byId("p.host").fill("store");
  await byId("p.backup").uncheck();
  await press("Create change set");
  await sees("#changes tr", /input\s*"www"\s*"store"/);
  await shot("change-set");
  await press("Execute");
  await sees("#status", "Updated");
  await output("url", "https://store.example.com/");
  await output("days", "7");
  await output("password_length", String(PASSWORD.length));
  await follow("Change sets");
  await sees("#change-sets", "Executed");
  await shot("change-sets");

  await follow("Delete");
  await byId("name").fill("shoe");
  await press("Delete stack");
  await sees(".fault", "not the stack's name");
  await shot("delete");
  await byId("name").fill("shop");
  await press("Delete stack");
  await sees("#status", "Deleted");

  await page.goto("/console/stacks/none");
  await sees("h1", "Not found");
  await shot("not-found");
  await follow("Back");
  await press("Sign out");
  await sees("h1", "Sign in");
});
