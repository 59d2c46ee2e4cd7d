// Times one peer on one page, and prints the mean milliseconds of a step.
// usage: node peers.mjs PEER PLAYWRIGHT_FOLDER BROWSER URL BUTTONS SECONDS
import { createRequire } from "node:module";
import { flags, withBarePage } from "./bare.mjs";

const [peer, playwrightFolder, executablePath, url, buttons, seconds] = process.argv.slice(2);

const readPage = () =>
  [...document.querySelectorAll("button, output")].map((widget) => [widget.textContent, widget.getBoundingClientRect().width > 0]);
const centres = `[...document.querySelectorAll("button")].slice(0, ${buttons}).map((button) => {
  const box = button.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
})`;

/**
 * Runs steps for the given time, after a few to warm up, and checks that every click arrived.
 * @param {(key: number) => Promise<unknown>} step
 * @param {() => Promise<string>} display
 */
async function measure(step, display) {
  const warmUp = 5;
  let [steps, total, started] = [0, 0, 0];
  for (; steps <= warmUp || performance.now() - started < Number(seconds) * 1000; steps++) {
    if (steps === warmUp) started = performance.now();
    const key = (steps * 7) % Number(buttons);
    await step(key);
    total = (total + key + 1) % 1000;
  }
  const mean = (performance.now() - started) / (steps - warmUp);
  if ((await display()) !== String(total)) throw new Error(`${peer} lost a click`);
  console.log(mean);
}

async function playwright() {
  const { chromium } = createRequire(import.meta.url)(playwrightFolder);
  const browser = await chromium.launch({ executablePath, args: peer === "mouse" ? flags : [] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(url);
    const points = await page.evaluate(centres);
    await measure(async (key) => {
      await (peer === "mouse" ? page.mouse.click(...points[key]) : page.locator(`button[value="${key}"]`).click());
      await page.evaluate(readPage);
    }, () => page.textContent("output"));
  } finally {
    await browser.close();
  }
}

/** Clicks, and reads nothing. */
const floor = () =>
  withBarePage(executablePath, async ({ send, evaluate, click }) => {
    await send("Page.navigate", { url });
    await evaluate(`new Promise((resolve) => setTimeout(resolve, 1000))`);
    const points = await evaluate(centres);
    await measure((key) => click(...points[key]), () => evaluate(`document.querySelector("output").value`));
  });

await (peer === "floor" ? floor() : playwright());
