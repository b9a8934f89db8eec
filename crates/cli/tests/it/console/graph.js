const assert = require("node:assert/strict");
const run = require("./browser.js");

/** The lines that enter a node, and the nodes that overlap another. */
function findCollisions() {
  const boxes = [...document.querySelectorAll(".node")].map((it) => it.transform.baseVal[0].matrix);
  const { width, height } = document.querySelector(".node rect").getBBox();
  const isInside = ({ x, y }, { e, f }) => x > e + 1 && x < e + width - 1 && y > f - 2 && y < f + height + 2;
  const hidden = [...document.querySelectorAll(".graph path")].filter((path) => {
    const points = Array.from({ length: 25 }, (_, step) => path.getPointAtLength((path.getTotalLength() * step) / 24));
    return points.some((point) => boxes.some((box) => isInside(point, box)));
  });
  const overlap = (a, b) => a !== b && Math.abs(a.e - b.e) < width && Math.abs(a.f - b.f) < height;
  return [hidden.length, boxes.filter((a) => boxes.some((b) => overlap(a, b))).length];
}

run({}, async (t) => {
  const { page, follow, shot } = t;
  await page.goto("/console");
  await t.signIn();
  for (const size of [20, 200]) {
    await follow("Stacks");
    await follow(`of-${size}`);
    await page.locator(".node").nth(size - 1).waitFor();
    assert.ok((await page.locator(".graph path").count()) >= size - 1);
    assert.deepEqual(await page.evaluate(findCollisions), [0, 0]);
    await shot(`graph-${size}`);

    // The whole graph can be seen at once, and then at its full size.
    for (let step = 0; step < 4; step++) await t.press("Zoom out");
    const isWhole = (it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight;
    assert.ok(await page.locator(".graph").evaluate(isWhole));
    for (let step = 0; step < 4; step++) await t.press("Zoom in");
    assert.ok(await page.locator(".graph svg").evaluate((it) => it.clientWidth === it.viewBox.baseVal.width));

    await page.locator(".node", { hasText: "terraform_data.r5:" }).click();
    const near = await page.locator(".node.near title").allTextContents();
    assert.deepEqual(near.map((it) => it.match(/r(\d+):/)[1]).sort(), ["1", "16", "17", "18", "5"]);
    await t.press("terraform_data.r16");
    await t.sees("#neighbours", "terraform_data.r5");
    await shot(`graph-${size}-selected`);
  }
});
