// A person at the pages of a local server: node pages.mjs VISIT ADDRESS TOKEN. PagesIT saves the notes beforehand.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { assertAccessible, follow, press, sees, withBrowser } from "./browser.mjs";

const [visit, address, token] = process.argv.slice(2);

async function asAgent(method, path, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const answer = await fetch(`${address}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
  assert.ok(answer.ok, await answer.clone().text());
  return answer.json();
}

const cornerOf = (page) => page.url().match(/.*\/in\/\w+/)[0];

async function signIn(page, path) {
  await page.goto(address + path);
  await page.getByLabel("paste the server's token").fill(token);
  await press(page, "Sign in");
  await page.getByRole("navigation", { name: "Pages" }).waitFor();
  const corner = cornerOf(page);
  assert.equal(page.url(), corner + path);
  return corner;
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const editor = (page) => page.getByLabel("Text, in Markdown");

async function showsResults(page, ...titles) {
  const areShown = (wanted) => [...document.querySelectorAll(".results h2")].map((h) => h.textContent).sort().join() === wanted;
  for (let tries = 0; tries < 600 && !(await page.evaluate(areShown, titles.toSorted().join())); tries++) {
    await page.waitForTimeout(50);
  }
  assert.deepEqual((await texts(page, ".results h2")).sort(), titles.toSorted());
}

const visits = {
  // The token is the file that `lorekeep ui` gave the browser.
  async open(page, newPage) {
    await page.goto(token);
    await sees(page, "Nothing is remembered yet");
    assert.equal(page.url(), cornerOf(page) + "/");
    assert.ok((await texts(page, "pre")).includes("lorekeep install"));
    assert.equal(await page.evaluate(() => document.cookie), "");
    await assertAccessible(page);

    await page.goto(token);
    await sees(page, "Nothing is remembered yet");

    const latecomer = await newPage();
    await latecomer.goto(token);
    await sees(latecomer, "That link has been used");
    await assertAccessible(latecomer);

    await press(page, "Sign out");
    await follow(page, "Sign in again");
    await page.getByLabel("paste the server's token").waitFor();
  },

  async neighbour(page) {
    await signIn(page, "/");
    const overheard = [];
    const neighbour = createServer((request, response) => {
      overheard.push(request.headers.cookie, request.headers.referer);
      response.setHeader("Content-Type", "text/html").end(`<a href="${address}/notes/deploys">A result</a>`);
    }).listen(0, "127.0.0.1");
    await once(neighbour.unref(), "listening");
    await page.goto(`http://127.0.0.1:${neighbour.address().port}/in/`);
    assert.deepEqual(overheard.slice(0, 2), [undefined, undefined]);

    await follow(page, "A result");
    await sees(page, "We deploy on Tuesdays.");
  },

  async search(page) {
    await signIn(page, "/");
    await sees(page, "4 notes in 2 projects");
    await sees(page, "pinned is neither true nor false");
    await assertAccessible(page);

    await page.keyboard.press("/");
    await page.keyboard.type("refunds");
    await page.keyboard.press("Enter");
    await page.waitForURL(/search/);
    await showsResults(page, "Refund flow", "Ledger on Postgres", "Returns");
    await page.getByRole("searchbox").fill("");
    await page.keyboard.type("postg");
    await showsResults(page, "Ledger on Postgres");
    assert.deepEqual(await texts(page, ".passage mark"), ["Postgres"]);
    await page.waitForURL(`${cornerOf(page)}/search?q=postg`);
    await assertAccessible(page);

    await page.getByRole("searchbox").fill("refund");
    await page.getByLabel("Project").selectOption("shop");
    await showsResults(page, "Returns");
    await page.getByLabel("Project").selectOption("");
    await page.getByLabel("Tag").fill("database");
    await showsResults(page, "Ledger on Postgres");
    await page.getByLabel("Tag").fill("");
    await page.getByLabel("Kind").fill("lesson");
    await showsResults(page, "Refund flow");
    await page.getByLabel("Kind").fill("");

    await page.getByRole("searchbox").fill("ledger");
    await page.getByLabel("True on").fill("2020-06-01");
    await showsResults(page, "Ledger on Oracle");
    await page.getByLabel("Known on").fill("2019-01-01");
    await sees(page, "Nothing found");
    await follow(page, "Clear the filters");
    await showsResults(page, "Ledger on Postgres");

    await page.getByRole("searchbox").press("ArrowDown");
    await page.keyboard.press("Enter");
    await sees(page, "design review");
    assert.deepEqual(await texts(page, ".prose strong"), ["Postgres"]);
    assert.deepEqual(await texts(page, ".older .node span"), ["Ledger on Oracle"]);
    assert.deepEqual(await texts(page, ".wing.from .node"), ["Returns"]);
    assert.deepEqual(await texts(page, ".wing.to .node"), ["Refund flow"]);
    await assertAccessible(page);
    await page.locator(".prose").getByRole("link", { name: "how refunds go" }).click();
    await page.getByRole("heading", { name: "Refund flow" }).waitFor();
  },

  async edit(page) {
    await signIn(page, "/notes/deploys");
    await follow(page, "Edit");
    await editor(page).fill("\nWe deploy on Thursdays at noon.\n\nNever before a holiday: größer & <b>.");
    await page.getByLabel("Tags").fill("ops, release");
    await assertAccessible(page);
    await editor(page).press("Control+Enter");
    await sees(page, "Saved.");
    const saved = await asAgent("GET", "/notes/deploys");
    assert.equal(saved.text, "\nWe deploy on Thursdays at noon.\n\nNever before a holiday: größer & <b>.");
    assert.deepEqual(saved.metadata.tags, ["ops", "release"]);
    assert.equal(saved.metadata.valid_from, "2020-03-04T09:30:00.000Z");

    await follow(page, "History");
    await sees(page, "Current");
    assert.deepEqual(await texts(page, ".timeline .diff del"), ["Tuesdays"]);
    assert.ok((await texts(page, ".timeline .diff ins")).includes("Thursdays"));
    await assertAccessible(page);
    await press(page, "Restore");
    await sees(page, "We deploy on Tuesdays at noon.");

    // An agent writes while the editor is open.
    await follow(page, "Edit");
    await editor(page).fill("We deploy on Mondays at noon.");
    await asAgent("PATCH", "/notes/deploys", { append: "Ask in the channel first.", source: "stand-up" });
    await press(page, "Save");
    await sees(page, "This note changed while you edited it");
    assert.deepEqual(await texts(page, ".side .diff"), [
      "We deploy on Tuesdays at noon.\nAsk in the channel first.",
      "We deploy on Mondays at noon.",
    ]);
    assert.equal(await editor(page).inputValue(), "We deploy on Mondays at noon.");
    assert.match((await asAgent("GET", "/notes/deploys")).text, /Tuesdays[^]*channel/);
    await assertAccessible(page);
    await editor(page).fill("We deploy on Mondays at noon. Ask in the channel first.");
    await press(page, "Save over theirs");
    await sees(page, "Saved.");
    await sees(page, "stand-up");

    await press(page, "Pin");
    await sees(page, "Pinned.");
    await press(page, "Move");
    await page.keyboard.type("infra");
    await page.keyboard.press("Enter");
    await sees(page, "Moved.");
    await press(page, "Forget");
    await page.keyboard.type("no longer so");
    await assertAccessible(page);
    await press(page, "Forget it");
    await sees(page, "Agents no longer find it");
    await follow(page, "Journal");
    await sees(page, "infra · web · no longer so");
    await assertAccessible(page);
    await press(page, "Restore");
    await sees(page, "Restored.");

    // It is forgotten while the editor is open.
    await follow(page, "Edit");
    await editor(page).fill("We deploy whenever the tests pass.");
    await asAgent("DELETE", "/notes/deploys");
    await press(page, "Save");
    await press(page, "Save mine as a separate note");
    await page.getByRole("heading", { name: "Deploys (my version)" }).waitFor();
  },

  async tidy(page) {
    await signIn(page, "/tidy");
    await sees(page, "Two machines wrote this");
    await press(page, "Merge…");
    assert.equal(await page.getByLabel("The merged text").inputValue(), "Invoices are numbered without gaps.\n\nThey restart each year.");
    await page.getByLabel("The merged text").fill("Invoices are numbered without gaps, and restart each year.");
    await assertAccessible(page);
    await press(page, "Merge");

    await sees(page, "These notes disagree");
    assert.deepEqual(await texts(page, ".side .diff :is(del, ins)"), ["30", "60"]);
    await assertAccessible(page);
    await page.locator(".side", { hasText: "60 seconds" }).getByRole("button", { name: "supersedes" }).click();

    await sees(page, "These notes say the same");
    await press(page, "Merge into the first");

    await sees(page, "A link leads nowhere");
    await press(page, "Dismiss for good");
    await sees(page, "Does this still hold?");
    await press(page, "Undo");
    await sees(page, "A link leads nowhere");
    await press(page, "Dismiss for good");
    await press(page, "It no longer holds");
    await sees(page, "Nothing to tidy");
  },

  async hostile(page) {
    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    page.on("dialog", () => assert.fail("A note opened a dialog"));
    const corner = await signIn(page, "/");
    const paths = ["/", "/search", "/search?q=attack", "/journal", "/tidy", "/notes/hostile/history", "/notes/hostile/edit"];
    const reflected = `/search?${["q", "tag", "kind", "project", "as_of"].map((name) => `${name}="><img src=x onerror=attack()>`).join("&")}`;
    for (const path of [...paths, reflected, "/notes/hostile?markdown", "/notes/twin", "/notes/hostile"]) {
      await page.goto(corner + path);
      assert.match(await page.locator("main").textContent(), /attack\(\)|attack\.example/, path);
      const live = await page.locator("main *").evaluateAll((elements) =>
        elements
          .filter(
            (element) =>
              element.matches("script, img, iframe, object, embed, style, link, meta, base, math, [style], [src], article form") ||
              element.getAttributeNames().some((name) => name.startsWith("on")) ||
              !/^(\/(?![/\\])|https:\/\/attack\.example\/)/.test(element.getAttribute("href") ?? "/"),
          )
          .map((element) => element.outerHTML),
      );
      assert.deepEqual(live, [], path);
    }
    assert.match(await page.locator(".prose").textContent(), /<script>attack\(\)<\/script>[^]*\{note\.id}/);
    const links = await page.locator(".prose a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    assert.deepEqual(links, ["https://attack.example/pixel.png", new URL(`${corner}/notes/twin`).pathname]);
    assert.deepEqual(asked.filter((url) => !url.startsWith(address)), []);
  },
};

await withBrowser(async (newPage) => visits[visit](await newPage(), newPage));
