// Times one peer on a tour of Gitea's issue tracker, and prints the mean milliseconds of an event.
// usage: node gitea.mjs PEER PLAYWRIGHT_TEST_FOLDER BROWSER URL LAPS
import { createRequire } from "node:module";
import { withBarePage } from "./bare.mjs";

const [peer, playwrightFolder, executablePath, url, laps] = process.argv.slice(2);
const issuesTab = ".overflow-menu-items a[href$='/issues']";
const labelBox = "[data-update-url*='/labels']";

// A step is a selector to click, or one with a text to type. The last step of each event loads a page.
const signIn = [["#user_name", "alice"], ["#password", "correct-horse"], ["form[action*=login] .primary.button"]];

/**
 * The events for one issue, each with what the spec expects after it: texts by their selectors, and fields of the stored issue.
 * @param {number} number
 */
function lap(number) {
  const tab = (open) => ({ [`${issuesTab} .label`]: open ? [String(open)] : [] });
  const issue = (open, labels, comments) => ({
    ...tab(open ? number : number - 1),
    "#issue-title-display h1": [`Milk #${number}`],
    ".issue-state-label": [open ? "Open" : "Closed"],
    [`${labelBox} .labels-list a`]: labels,
    ".comment[id^=issuecomment] .author": comments.map(() => "alice"),
    ".comment[id^=issuecomment] .render-content": comments,
  });
  const rows = (text) => Array(number).fill(text);
  const list = {
    steps: [[issuesTab]],
    shows: {
      ...tab(number),
      "#issue-filters .small-menu-items a": [`${number} Open`, "0 Closed"],
      "#issue-list .issue-title": rows("Milk"),
      "#issue-list .labels-list": rows("bug"),
      "#issue-list .flex-item-trailing": rows("1"),
    },
  };
  const uses = (row, count) => ({ [`.issue-label-list li:nth-child(${row}) .open-issues`]: [`${count} open issues/pull requests`] });
  const whole = issue(true, ["bug"], ["Noted"]);
  return [
    { steps: [[".issue-list-new"]], shows: tab(number - 1) },
    { steps: [["#issue_title", "Milk"], ["#new-issue .flex-text-block > .primary.button"]], shows: issue(true, [], []), stored: { title: "Milk" } },
    { steps: [["#comment-form textarea", "Noted"], ["#comment-button"]], shows: issue(true, [], ["Noted"]) },
    { steps: [[`${labelBox} .fixed-text`], [`${labelBox} [data-scope] .gt-ellipsis`], ["#issue-title-display h1"]], shows: whole, stored: { labels: [{ name: "bug" }] } },
    { steps: [["#status-button"]], shows: issue(false, ["bug"], ["Noted"]), stored: { state: "closed" } },
    { steps: [["#status-button"]], shows: whole, stored: { state: "open" } },
    list,
    { steps: [[".list-header a[href$='/labels']"]], shows: { ...tab(number), ...uses(1, number), ...uses(6, 0) } },
    list,
    { steps: [["#issue-list .issue-title"]], shows: whole },
    list,
  ];
}

/**
 * Drives a first lap to warm the server and the caches up, and times the others.
 * @param {(event: { steps: string[][], shows?: object, stored?: object }, number: number) => Promise<void>} drive
 * @param {(path: string) => Promise<unknown>} visit
 */
async function measure(drive, visit) {
  await visit("user/login?redirect_to=/alice/shop/issues");
  await drive({ steps: signIn }, 0);
  let [events, started] = [0, 0];
  for (let number = 1; number <= Number(laps) + 1; number++) {
    if (number === 2) [events, started] = [0, performance.now()];
    for (const event of lap(number)) {
      await drive(event, number);
      events++;
    }
  }
  const mean = (performance.now() - started) / events;
  const issues = await (await fetch(`${url}api/v1/repos/alice/shop/issues?labels=bug`)).json();
  if (issues.filter(({ comments }) => comments === 1).length !== Number(laps) + 1) throw new Error(`${peer} lost a step`);
  console.log(mean);
}

async function playwright() {
  const { chromium, expect } = createRequire(import.meta.url)(playwrightFolder);
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await measure(async ({ steps, shows = {}, stored }, number) => {
      const loaded = page.waitForEvent("load");
      for (const [selector, text] of steps) await (text ? page.locator(selector).fill(text) : page.locator(selector).first().click());
      await loaded;
      for (const [selector, texts] of Object.entries(shows)) await expect(page.locator(selector)).toHaveText(texts);
      if (stored) expect(await (await page.request.get(`${url}api/v1/repos/alice/shop/issues/${number}`)).json()).toMatchObject(stored);
    }, (path) => page.goto(url + path));
  } finally {
    await browser.close();
  }
}

/** Takes no longer than the server and the page do: it clicks at once, and goes on as soon as the next page has loaded. */
const floor = () =>
  withBarePage(executablePath, async ({ send, evaluate, click, next }) => {
    /** @param {() => Promise<unknown>} cause */
    const loading = (cause) => Promise.all([next("Page.loadEventFired"), cause()]);
    const centre = (selector) => `new Promise(function look(resolve) {
      const element = document.querySelector(${JSON.stringify(selector)});
      element?.scrollIntoView({ block: "nearest" });
      const box = element?.getBoundingClientRect();
      if (box?.width) resolve([box.x + box.width / 2, box.y + box.height / 2]);
      else setTimeout(look, 2, resolve);
    })`;
    await send("Page.enable");
    await measure(({ steps }) => loading(async () => {
      for (const [selector, text] of steps) {
        await click(...(await evaluate(centre(selector))));
        if (text) await send("Input.insertText", { text });
      }
    }), (path) => loading(() => send("Page.navigate", { url: url + path })));
  });

await (peer === "floor" ? floor() : playwright());
