const assert = require("node:assert/strict");
const fs = require("node:fs");
const run = require("./browser.js");

const TEMPLATE = fs.readFileSync("controls.yml", "utf8");

run({ locale: "ja-JP", secret: /s3cr3t/ }, async (t) => {
  const { page, byId, sees, holds } = t;
  const exported = async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), t.press("値をエクスポート")]);
    await download.saveAs("values.json");
    return JSON.parse(fs.readFileSync("values.json"));
  };

  await page.goto("/console/form");
  await holds("p.bucket", /^dev-[a-z]\d{4}[a-z]$/);
  await holds("p.domain", /^dev\.cn-hangzhou\./);
  assert.equal(await byId("p.internal").count(), 0);

  await page.getByLabel("環境").selectOption({ label: "本番" });
  await holds("p.disk", /ssd/);
  await holds("p.domain", /^prod\./);
  await holds("p.bucket", /^prod-/);
  assert.ok(!(await byId("p.debug").isEditable()));
  assert.equal(await byId("p.owner").getAttribute("aria-required"), "true");
  await byId("p.owner").fill("ops");

  await byId("p.spare_zone").selectOption("zone-a");
  await t.fault("p.spare_zone", "「zone」と異なる値");
  assert.doesNotMatch(await byId("p.machine").innerText(), /Large/);
  await byId("p.zone").selectOption("zone-b");
  await byId("p.machine").selectOption({ label: "Large (8 GiB)" });
  await t.noFault("p.spare_zone");

  await page.getByLabel("443").check();
  const script = { name: "run.sh", mimeType: "text/plain", buffer: Buffer.from("\necho 你好\n") };
  await page.locator("[type=file]").setInputFiles(script);
  await byId("p.password").fill("typed-s3cr3t");
  await page.locator('[data-add="p.volumes"]').click();
  await byId("p.volumes.1.name").fill("data");
  await byId("p.volumes.1.size").fill("12345678901234567890");
  await page.locator('[data-add="p.labels"]').click();
  await byId("key.p.labels.1").fill("team");
  await byId("p.labels.1").fill("web");
  // A new row does not get the id of a removed one.
  for (const id of [2, 3]) {
    await page.locator('[data-add="p.labels"]').click();
    await byId(`row.p.labels.${id}`).locator("[data-remove]").click();
  }
  await byId("p.extra").fill("{");
  await t.fault("p.extra", "JSON にしてください");
  await t.shot("controls");
  await byId("p.extra").fill("[1]");
  await byId("row.p.volumes.0").locator("[data-remove]").click();

  // Saving an invalid template keeps the typed values. The next valid save applies its new default.
  fs.writeFileSync("controls.yml", TEMPLATE.replace("Type: CommaDelimitedList", "Type: List"));
  await sees("#result", "Type: List");
  fs.writeFileSync("controls.yml", TEMPLATE.replace("Default: hello", "Default: howdy"));
  await holds("p.greeting", /howdy/);

  const { bucket, volumes, ...values } = await exported();
  assert.deepEqual(values, {
    zone: "zone-b",
    spare_zone: "zone-a",
    machine: "large",
    stage: "prod",
    disk: "ssd",
    owner: "ops",
    debug: "quiet",
    domain: "prod.cn-hangzhou.example.com",
    ports: ["80", "443"],
    script: "\necho 你好\n",
    greeting: "howdy",
    labels: { team: "web" },
    extra: "[1]",
  });
  assert.equal(bucket, await byId("p.bucket").inputValue());
  assert.deepEqual(volumes.map((it) => [it.name, it.encrypted]), [["data", true]]);
  await page.locator("[name=secrets]").check();
  assert.equal((await exported()).password, "typed-s3cr3t");
});
