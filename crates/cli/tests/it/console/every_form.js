const assert = require("node:assert/strict");
const fs = require("node:fs");
const run = require("./browser.js");

const forms = JSON.parse(fs.readFileSync("forms.json"));
const size = (form) => Object.keys(form.sections.Parameters ?? {}).length;
const largest = forms.toSorted((a, b) => size(b) - size(a)).slice(0, 2);

run({ locale: "zh-CN" }, async (t) => {
  const { page } = t;
  await page.goto("/console");
  await t.signIn();
  await t.sees("h1", "资源栈");

  for (const form of forms) {
    await page.goto(`/console/deploy?template=${form.id}&version=v1`);
    // Post the form once, then record for each field whether it has a visible control.
    const shown = await page.evaluate(async () => {
      const sheet = document.getElementById("sheet");
      await new Promise((resolve) => {
        sheet.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status && resolve());
        sheet.dispatchEvent(new Event("refresh"));
      });
      const fields = [...sheet.querySelectorAll(".group > .body > .field")];
      const isUsable = (field) => Boolean(field.querySelector(".control, button")?.checkVisibility());
      return Object.fromEntries(fields.map((it) => [it.id.replace("field.p.", ""), isUsable(it)]));
    });
    const hidden = form.sections.Metadata?.["ALIYUN::ROS::Interface"]?.Hidden ?? [];
    for (const [name, parameter] of Object.entries(form.sections.Parameters ?? {})) {
      const which = `${name} of ${form.name}`;
      if (hidden.includes(name) && "Default" in parameter) assert.ok(!(name in shown), which);
      else if (parameter.AssociationPropertyMetadata?.Visible) assert.ok(name in shown, which);
      else assert.ok(shown[name], which);
    }
    if (largest.includes(form)) await t.shot(`form-${largest.indexOf(form)}`);
  }
});
