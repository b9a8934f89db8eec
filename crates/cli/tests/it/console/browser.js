// Runs a test in Chromium. The test fails on any error in a page, and on any unexpected dialog. Each
// `shot` checks the page with axe-core and at the width of a phone, and saves screenshots if
// ROSTF_TEST_SCREENSHOTS names a folder.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const axe = require("axe-core");
const { chromium } = require("playwright-core");

const { CHROMIUM, CONSOLE_URL, KEY_ID, KEY_SECRET, PROGRAM, ROSTF_TEST_SCREENSHOTS } = process.env;
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The serious violations of the rules for accessibility on the current page. */
async function violations(page) {
  await page.waitForLoadState();
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** The parts that are wider than their place. Text that can take the focus may scroll. */
function findOverflows() {
  const isTooWide = (it) => it.scrollWidth > it.clientWidth;
  const parts = document.querySelectorAll("html, .card, .scroll, #result, td, th, pre:not([tabindex])");
  return [...parts].filter(isTooWide).map((it) => `too wide: ${it.outerHTML.slice(0, 200)}`);
}

function tools(page, errors) {
  const screenshot = async (name) => {
    if (!ROSTF_TEST_SCREENSHOTS) return;
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: `${ROSTF_TEST_SCREENSHOTS}/${name}.png`, fullPage: true });
  };
  const byId = (id) => page.locator(`[id="${id}"]`);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  return {
    page,
    byId,
    press,
    follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    /** Waits until a visible element that matches `selector` contains `text`. */
    sees: (selector, text) =>
      page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor(),
    fault: (entry, text) => byId(`faults.${entry}`).getByText(text).waitFor(),
    noFault: (entry) => byId(`faults.${entry}`).locator("p").waitFor({ state: "detached" }),
    holds: (id, pattern) =>
      page.waitForFunction(([id, it]) => it.test(document.getElementById(id).value), [id, pattern]),
    /** Runs a command on the server's database, as a colleague would, and returns its result. */
    rostf: (line) => JSON.parse(execFileSync(PROGRAM, [...line.split(" "), "--format", "json"], { stdio: "pipe" })),
    async signIn(secret = KEY_SECRET, id = KEY_ID) {
      await byId("id").fill(id);
      await byId("secret").fill(secret);
      await page.keyboard.press("Enter");
    },
    async shot(name) {
      const report = (faults) => errors.push(...faults.map((it) => `${name}: ${it}`));
      report(await violations(page));
      await screenshot(name);
      const wide = page.viewportSize();
      await page.setViewportSize({ width: 375, height: 700 });
      report(await page.evaluate(findOverflows));
      await screenshot(`${name}-narrow`);
      await page.setViewportSize(wide);
    },
  };
}

/** The test fails if any response, other than a download, matches `secret`. */
module.exports = async function run({ locale = "en-US", secret, baseURL = CONSOLE_URL }, test) {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
  const viewport = { width: 1200, height: 760 };
  const context = await browser.newContext({ baseURL, locale, viewport, ignoreHTTPSErrors: true, reducedMotion: "reduce" });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => {
    // Two errors are expected: a rejected request, such as a wrong sign-in, and an htmx request
    // that a later one has replaced.
    const isExpected = /status of 40[0349]|Error Code 409|^htmx:(sendAbort|afterRequest)/.test(message.text());
    if (message.type() === "error" && !isExpected) errors.push(message.text());
  });
  page.on("dialog", (dialog) => {
    // A test that expects a dialog has its own listener.
    if (page.listenerCount("dialog") > 1) return;
    if (dialog.type() !== "confirm") errors.push(`a dialog says ${dialog.message()}`);
    dialog.accept();
  });
  if (secret) {
    await page.route(/^(?!.*\/(assets|revision))/, async (route) => {
      const response = await route.fetch({ maxRedirects: 0, timeout: 0 }).catch(() => null);
      if (!response) return;
      const isDownload = "content-disposition" in response.headers();
      const body = await response.text().catch(() => "");
      if (!isDownload && secret.test(body)) errors.push(`a secret is in ${response.url()}`);
      await route.fulfill({ response }).catch(() => {});
    });
  }
  try {
    await test(tools(page, errors));
    assert.deepEqual(errors, []);
  } catch (error) {
    console.error(error, errors, page.url(), await page.locator("body").innerText());
    process.exitCode = 1;
  }
  await browser.close();
};
