// Real Chromium, from the PATH, that can reach nothing but loopback.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

function findChromium() {
  const names = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  try {
    return execFileSync("sh", ["-c", names], { encoding: "utf8" }).trim();
  } catch {
    throw new Error("Put Chromium on the PATH; on Debian, .ci/chromium installs it");
  }
}

// `hosts` maps a name to the loopback address that stands in for it. Fails if any page broke its policy or threw.
export async function withBrowser(visit, { hosts = {} } = {}) {
  const rules = Object.entries(hosts).map(([name, address]) => `MAP ${name} ${address}`);
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic", `--host-resolver-rules=${[...rules, "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"]}`],
  });
  const faults = [];
  const newPage = async (options = {}) => {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    context.setDefaultTimeout(30_000);
    context.on("weberror", (thrown) => faults.push(thrown.error().message));
    context.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    return context.newPage();
  };
  try {
    await visit(newPage);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
export const sees = (page, text) => page.getByText(text).first().waitFor();

// In light on a wide screen, and in dark on a phone.
export async function assertAccessible(page) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [["dark", 360], ["light", 1280]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"], preload: false }));
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
    assert.deepEqual(serious, [], `${page.url()} in ${colorScheme}`);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, `${page.url()} is ${overflow} pixels too wide for ${width}`);
  }
}
