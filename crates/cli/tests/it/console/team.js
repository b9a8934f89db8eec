const assert = require("node:assert/strict");
const fs = require("node:fs");
const run = require("./browser.js");

const SOURCE = fs.readFileSync("app.yml", "utf8");
const REGIONS = ["cn-beijing", "cn-shanghai", "eu-central-1"];

run({}, async (t) => {
  const { page, byId, press, follow, sees, rostf } = t;
  const publisher = { AccessKeyId: process.env.KEY_ID, AccessKeySecret: process.env.KEY_SECRET };
  const deployer = rostf("keys create --account shop --name ann --role deploy");
  const approver = rostf("keys create --account shop --name mei --role approve");
  const become = async (key, link) => {
    await page.goto("/console/sign-in");
    await t.signIn(key.AccessKeySecret, key.AccessKeyId);
    await follow(link);
  };
  const check = (name) => t.shot(`team-${name}`);
  const lacks = async (...names) => {
    for (const name of names) assert.equal(await page.getByText(name, { exact: true }).count(), 0, name);
  };

  // One key publishes and shares a template.
  await become(publisher, "Templates");
  await follow("Add a template");
  await byId("name").fill("app");
  await byId("source").fill(SOURCE);
  await press("Save");
  await page.getByLabel("Share with accounts").fill("shop");
  await press("Share");
  await sees("#sharing", /shop\s*All versions/);

  // A second account's key deploys it from the catalogue.
  await become(deployer, "Templates");
  await page.getByRole("link", { name: "Shared with this account" }).click();
  await sees("#list", "app");
  await check("catalogue");
  await follow("app");
  await sees(".heading", "Shared by the account");
  await lacks("New version", "Sharing", "Create stack group", "Keys", "Audit log");
  await follow("Create stack");
  await byId("name").fill("web");
  await press("Create stack");
  await sees("#status", "Created");

  // A new version leaves the stack behind. Its owner sees no more of the stack than that.
  await become(publisher, "Templates");
  await follow("app");
  await follow("New version");
  await byId("source").fill(SOURCE.replace('default = "1"', 'default = "2"'));
  await press("Save");
  await sees("#stacks tr", /shop\s*v1\s*Behind/);
  await lacks("web", "Update to v2");
  await check("template");

  // The update waits for a third key.
  rostf("approval require all --account shop");
  await become(deployer, "web");
  await follow("v1");
  await follow("Update to v2");
  await byId("p.size").fill("2");
  await lacks("Approve");
  await press("Create change set");
  await press("Execute");
  await sees("#status", "Waiting for approval");
  await lacks("Approve", "Reject", "Execute");

  await become(approver, "Approvals");
  await check("approvals");
  await follow("web");
  await sees("#changes", /Replace\s*terraform_data.disk/);
  await sees("#template-diff .added", 'default = "2"');
  await lacks("Withdraw");
  await press("Reject");
  await sees("#result", "needs a comment");
  await byId("comment").fill("<b>as agreed</b>");
  await check("approval");
  await press("Approve");
  await sees("#decision", /mei[^]*<b>as agreed<\/b>/);

  await become(deployer, "web");
  await sees("#status", "Created");
  await follow("Request for approval");
  await check("approved");
  await press("Execute");
  await sees("#status", "Updated");
  await sees("#details", "v2");

  // A group rolls out to three regions.
  await become(publisher, "Stack groups");
  await follow("Create stack group");
  await check("group-template");
  await follow("app · v2");
  await byId("name").fill("fleet");
  await byId("p.password").fill("typed-s3cr3t");
  await check("group-create");
  await press("Create stack group");
  await follow("Add instances");
  await byId("regions").fill(REGIONS.join(", "));
  await byId("overrides").fill("label=edge");
  await page.getByLabel("Start all regions at once").check();
  await check("group-add");
  await press("Add instances");
  await sees("#progress", /Succeeded\s*3 \/ 3/);
  for (const region of REGIONS) await sees("#instances tr", new RegExp(`${region}[^]*Up to date`));
  await check("group");
  await follow("Update");
  assert.doesNotMatch(await page.content(), /s3cr3t/);
  await check("group-update");
  await follow("fleet");
  await follow("Operations");
  await check("group-operations");
  await follow("Parameters");
  await check("group-values");
  await follow("Instances");
  await follow("Remove");
  await check("group-remove");
  await follow("Stack groups");
  await check("groups");

  await follow("fleet");
  await follow("Stack");
  await sees("#parameters", /label\s*edge/);
  await follow("Drift");
  await page.getByLabel("Interval").selectOption({ label: "6 h" });
  await press("Save");
  await sees("#schedule dd", "6 h");
  await check("schedule");
  await follow("Stacks");
  await follow("Drift schedules");
  await sees("tr", /StackGroup-fleet[^]*6 h/);
  await check("schedules");

  await follow("Keys");
  await lacks(deployer.AccessKeyId);
  assert.ok(!(await page.content()).includes(publisher.AccessKeySecret));
  await check("keys");
  await follow(publisher.AccessKeyId);
  await sees("#list", "template.share");
  await lacks("approval.approve");
  await check("audit");
});
