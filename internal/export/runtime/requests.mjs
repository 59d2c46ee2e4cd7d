// What goes between the browser and servers: headers, stubs, blocked origins, and the spec's own requests.
import fs from "node:fs";
import { appNamed, fromHere, session } from "./session.mjs";
import { filled, mediaTypeOf } from "./servers.mjs";
import { fail, string } from "./values.mjs";
import { quoted } from "./widgets.mjs";

function isAt(pattern, url) {
  const [, scheme, host, anyPort] = pattern.toLowerCase().replace(/^ws/, "http").match(/^(?:(https?):\/\/)?(.*?)(:\*)?\/?$/);
  const usual = host.replace(scheme === "https" ? /:443$/ : scheme === "http" ? /:80$/ : /$/, "");
  return new RegExp(`^${scheme ?? "https?"}://${quoted(usual).replaceAll("\\*", "[^/:]*")}${anyPort ? "(:\\d+)?" : ""}$`).test(url.origin);
}

const isListed = (app, url) => url.origin === new URL(app.url).origin || [session.settings.origins ?? []].flat().some((pattern) => isAt(pattern, url));

/** Reads a record, or one or several texts such as "Name: value". */
export function pairsOf(given = {}, sign) {
  if (typeof given !== "string" && !Array.isArray(given)) return Object.entries(given).map(([name, value]) => [name, string(value)]);
  return [given].flat().flatMap((text) => (sign === "=" ? text.split(";") : text)).map((text) => [text.split(sign)[0].trim(), text.slice(text.indexOf(sign) + 1).trim()]);
}

const headersOf = (given) => Object.fromEntries(pairsOf(given, ":").map(([name, value]) => [name.toLowerCase(), value]));

function messageOf({ headers, body = null, file, folder }) {
  if (file) return { headers: { "content-type": mediaTypeOf(file), ...headersOf(headers) }, body: fs.readFileSync(fromHere(folder, file)) };
  const text = body === null ? "" : typeof body === "string" ? body : JSON.stringify(body);
  let type = "application/json";
  try {
    JSON.parse(text);
  } catch {
    type = /^\s*</.test(text) ? "text/html; charset=utf-8" : "text/plain; charset=utf-8";
  }
  return { headers: { ...(text && { "content-type": type }), ...headersOf(headers) }, body: text };
}

/** Reports whether a request matches "METHOD ORIGIN/PATH?QUERY", in which * stands for any text. */
function isStubbed(app, pattern, method, url) {
  const [, wanted, origin, route = "*", query] = pattern.trim().match(/^(?:([a-z]+)\s+)?((?:https?:\/\/)?[^/?\s]*)(\/[^?\s]*)?(?:\?(\S*))?$/i);
  const unescaped = (text) => text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  const fits = (glob, text) => new RegExp(`^${quoted(unescaped(glob)).replaceAll("\\*", ".*")}$`).test(unescaped(text));
  const isAnywhere = /^\*+$/.test(origin);
  return (!wanted || wanted.toUpperCase() === method) && (isAnywhere || (origin ? isAt(origin, url) : url.origin === new URL(app.url).origin)) &&
    fits(isAnywhere ? `*${route}` : route, url.pathname) && (!query || fits(query, url.search.slice(1)));
}

/** Answers the stubs, and blocks the origins that are not listed. */
export function routeRequests(app) {
  const { stubs = [], origins } = session.settings;
  return app.context.route("**/*", (route, request) => {
    const [url, sent] = [new URL(request.url()), request.headers()];
    const stub = stubs.find(({ pattern }) => isStubbed(app, pattern, request.method(), url));
    if (stub) {
      const reply = messageOf(stub);
      const sharing = { "access-control-allow-origin": sent.origin ?? "*", "access-control-allow-credentials": "true", "access-control-expose-headers": Object.keys(reply.headers).join() };
      app.stubbed.add(request);
      return route.fulfill({ status: stub.status ?? 200, body: reply.body, headers: { ...sharing, ...reply.headers } });
    }
    return origins && !isListed(app, url) ? route.abort(request.isNavigationRequest() ? "aborted" : "failed") : route.continue();
  });
}

/** Gives the headers to each request for a listed origin. It needs Chromium: a route's headers would follow a redirect to any site. */
export async function sendHeaders(browser) {
  if (browser.browserType().name() !== "chromium") fail("only Chromium can keep the headers from other sites");
  const [devTools, given] = [await browser.newBrowserCDPSession(), headersOf(session.settings.headers)];
  session.closers.push(() => devTools.detach());
  devTools.on("Fetch.requestPaused", ({ requestId, request, redirectedRequestId }) => {
    const isInside = session.apps.some((app) => isListed(app, new URL(request.url)));
    const others = Object.entries(request.headers).filter(([name]) => !Object.hasOwn(given, name.toLowerCase()));
    const headers = [...others, ...(isInside ? Object.entries(given) : [])].map(([name, value]) => ({ name, value }));
    // The page may have given the request up.
    devTools.send("Fetch.continueRequest", { requestId, ...((isInside || redirectedRequestId) && { headers }) }).catch(() => {});
  });
  await devTools.send("Fetch.enable");
}

export async function sendReset(app, { url, method = "POST", ...message }) {
  const address = new URL(filled(url), app.url);
  const { headers, body } = messageOf(message);
  for (const name of Object.keys(headers)) headers[name] = filled(headers[name]);
  const own = address.origin === new URL(app.url).origin ? headersOf(session.settings.headers) : {};
  const data = body ? Buffer.from(filled(body)) : undefined;
  const response = await app.context.request.fetch(address.href, { method, headers: { ...own, ...headers }, data, maxRedirects: 0, timeout: 60_000 });
  if (response.status() >= 400) fail(`the reset ${method} ${address.pathname} is answered with ${response.status()}`);
}

/** Asks with the credentials of the address's own origin, and follows redirects within that origin and to listed ones. */
async function answerTo(app, url, hops = 0) {
  if (session.settings.origins && !isListed(app, url)) fail(`${url.origin} is not among the allowed origins`);
  const headers = { accept: "application/json, */*;q=0.1", ...app.credentials[url.origin], ...(isListed(app, url) && headersOf(session.settings.headers)) };
  const response = await app.context.request.get(url.href, { headers, maxRedirects: 0 });
  const target = Math.floor(response.status() / 100) === 3 && response.headers().location;
  const next = target && new URL(target, url);
  if (!next || (next.origin !== url.origin && !isListed(app, next))) return response;
  return hops < 9 ? answerTo(app, next, hops + 1) : fail(`GET ${url.pathname} is redirected in a circle`);
}

/** Returns the JSON that the server answers to the page's user. What follows the address stands in for a 404 or a 410. */
export async function fetchJSON(name, reference, ...otherwise) {
  const app = appNamed(name);
  const url = new URL(reference, app.url);
  const response = await answerTo(app, url);
  if ([404, 410].includes(response.status()) && otherwise.length > 0) return otherwise[0];
  if (!response.ok()) fail(`GET ${url.pathname} is answered with ${response.status()}`);
  const value = response.status() === 204 ? null : await response.json();
  session.readings.set(`fetch(${JSON.stringify(reference)})`, value);
  return value;
}
