// The start and the end of a test.
import fs from "node:fs";
import { selectors } from "@playwright/test";
import { fromHere, session, settle, watchPage } from "./session.mjs";
import { engine, inPage } from "./inpage.mjs";
import { pairsOf } from "./requests.mjs";
import { fail } from "./values.mjs";

/** Returns a host's registered domain, near enough to tell the app's servers from others. */
const siteOf = (host) => host.match(/[^.]+\.(?:(?:com?|org|net|ac|gov|edu)\.[a-z]{2}|[a-z]+)$/)?.[0] ?? host;

const isLoopback = (host) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(host);

function watch(app) {
  const { crashes, settings } = session;
  const home = new URL(app.url).hostname;
  const isOwn = (address) => [siteOf(home), ...(isLoopback(home) ? ["localhost", "127.0.0.1", "[::1]"] : [])].includes(siteOf(new URL(address).hostname));
  const note = (kinds, message) => {
    const spellings = [message, ...kinds.map((kind) => `${kind}: ${message}`)];
    if (!settings.ignore?.some((pattern) => spellings.some((text) => pattern.test(text)))) crashes.push(`${kinds.join(" or ")}: ${message}`);
  };
  app.context.on("page", (tab) => {
    app.tabs.push(tab);
    tab.on("close", () => app.tabs.splice(app.tabs.indexOf(tab), 1));
    tab.on("crash", () => crashes.push("the page crashed"));
    tab.on("download", (download) => {
      app.download = download.path().then((file) => {
        const bytes = fs.readFileSync(file);
        const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
        return { name: download.suggestedFilename(), size: bytes.length, text: new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n") };
      }).catch(() => ({ name: "", text: "", size: 0 }));
    });
  });
  app.context.on("dialog", (dialog) => {
    app.dialog = dialog;
    app.interrupt?.();
  });
  app.context.on("weberror", (event) => {
    const { name, message, stack } = event.error();
    const places = stack?.match(/(?<=^\s+at .*)https?:\/\/[^\s/()]+/gm) ?? [];
    const isElsewhere = settings.isRaw || (event.page()?.url().startsWith("http") && !isOwn(event.page().url()));
    if (!(isElsewhere && places.length > 0 && !places.some(isOwn))) note(["uncaught exception", "unhandled rejection"], name ? `${name}: ${message}` : message);
  });
  app.context.on("request", (request) => {
    if (request.resourceType() !== "eventsource") app.requests.add(request);
    const signed = Object.entries(request.headers()).filter(([name]) => /auth|token|secret|session|[cx]srf|jwt|key$/.test(name));
    if (signed.length > 0) Object.assign((app.credentials[new URL(request.url()).origin] ??= {}), Object.fromEntries(signed));
  });
  for (const end of ["requestfinished", "requestfailed"]) app.context.on(end, (request) => app.requests.delete(request));
  app.context.on("response", (response) => {
    if (response.status() < 500 || !isOwn(response.url()) || app.stubbed.has(response.request())) return;
    note(["server error"], `${response.request().method()} ${new URL(response.url()).pathname} was answered with ${response.status()}`);
  });
}

/** Reads a saved login. On loopback, the one origin with the app's host serves for any port. */
export function storageStateFor(url, file) {
  const { cookies = [], origins = [] } = JSON.parse(fs.readFileSync(fromHere(file), "utf8").replace(/^\ufeff/, ""));
  const alike = origins.filter(({ origin }) => new URL(origin).hostname === url.hostname);
  const isMoved = isLoopback(url.hostname) && alike.length === 1 && alike[0].origin !== url.origin;
  return { cookies, origins: [...origins, ...(isMoved ? [{ ...alike[0], origin: url.origin }] : [])].map((origin) => ({ localStorage: [], ...origin })) };
}

/** Opens a clean browser context for an app, with nothing loaded yet. A login is a user name and a password for its origin alone. */
export async function openApp(browser, name, address, login) {
  const { settings } = session;
  const url = new URL(/^\w+:\/\//.test(address) ? address : `http://${address}`);
  const context = await browser.newContext({ ...settings.context, ...(login && { httpCredentials: { ...login, origin: url.origin } }), storageState: settings.storageState?.(url) });
  session.closers.push(() => context.close());
  const app = { name, url: url.href, context, tabs: [], requests: new Set(), stubbed: new WeakSet(), credentials: {}, download: { name: "", text: "", size: 0 } };
  session.apps.push(app);
  context.setDefaultTimeout(Math.max(settings.timeout, settings.startup));
  if (browser.browserType().name() === "chromium") await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await context.addCookies(pairsOf(settings.cookies, "=").map(([name, value]) => ({ name, value, url: url.origin })));
  if (settings.skipsTime) await context.clock.install();
  await context.addInitScript(watchPage);
  watch(app);
  return app;
}

export async function load(app) {
  const tab = app.tabs[0] ?? (await app.context.newPage());
  const status = (await tab.goto(app.url, { waitUntil: "commit" }))?.status();
  if (status >= 400 && status !== 401 && status !== 403) fail(`the app answers ${status}`);
  await settle(app);
}

export async function start(settings) {
  if (!session.settings) await selectors.register(engine, inPage);
  Object.assign(session, { apps: [], servers: [], closers: [], crashes: [], held: new Map(), known: new Map(), readings: new Map(), places: { "{worker}": 0 } });
  Object.assign(session, { language: "", screen: "", unique: null, settings: {} });
  session.settings = await settings();
}

export async function finish() {
  for (const close of (session.closers ?? []).splice(0).reverse()) await close();
}
