// People sign in to a team's pages through a TLS proxy that alternates between replicas:
// node team-pages.mjs NOTE_URL PASSWORD KEY_STORE REPLICA...
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertAccessible, follow, press, sees, withBrowser } from "./browser.mjs";
import { startProxy } from "./proxy.mjs";

const [noteUrl, password, keyStore, ...servers] = process.argv.slice(2);
const { origin: address, hostname } = new URL(noteUrl);
const tls = { pfx: readFileSync(keyStore), passphrase: "for-tests" };
const proxy = await startProxy({ servers, address, tls, headers: { host: "lorekeep.internal:8080" } });

async function logIn(page, user) {
  await page.locator("#username").fill(user);
  await page.locator("#password").fill(password);
  await page.locator("#kc-login").click();
}

async function visit(newPage) {
  const page = await newPage();
  await page.goto(noteUrl);
  assert.equal(new URL(page.url()).searchParams.get("code_challenge_method"), "S256");
  await logIn(page, "bob");
  await sees(page, "Deploys are on Tuesdays.");
  assert.equal(page.url(), noteUrl);
  await assertAccessible(page);

  const cookies = await page.context().cookies(address);
  assert.ok(cookies.length > 0);
  cookies.forEach(({ name, secure, httpOnly }) => assert.ok(secure && httpOnly, name));
  for (const path of ["/api/notes", "/mcp"]) {
    assert.equal(await page.evaluate(async (path) => (await fetch(path)).status, path), 401, path);
  }

  // The tokens expire while the editor is open, and are refreshed unseen.
  await follow(page, "Edit");
  await page.getByLabel("Text, in Markdown").fill("Deploys are on Thursdays.");
  await page.waitForTimeout(11_000);
  await press(page, "Save");
  await sees(page, "By bob via web");

  // The sign-in itself ends while the editor is open.
  await follow(page, "Edit");
  await page.getByLabel("Text, in Markdown").fill("Deploys are on Fridays.");
  await page.context().clearCookies({ domain: hostname });
  await press(page, "Save");
  await sees(page, "Your sign-in has ended");
  const tab = await page.context().newPage();
  await tab.goto(address);
  await sees(tab, "What your agents know");
  await page.reload();
  await sees(page, "Deploys are on Fridays.");

  await press(page, "Sign out");
  await follow(page, "Sign in again");
  await logIn(page, "dave");
  await sees(page, "not a member here");
  await press(page, "Sign out");
  await sees(page, "You are signed out");

  const served = proxy.answers.filter(({ path, status }) => path.startsWith("/notes/") && status === 200);
  assert.deepEqual(new Set(served.map(({ server }) => server)), new Set(servers));
}

try {
  await withBrowser(visit, { hosts: { [hostname]: new URL(proxy.origin).host } });
} finally {
  proxy.close();
}
