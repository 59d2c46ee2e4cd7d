// The servers behind the apps.
import childProcess from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { test } from "@playwright/test";
import { fromHere, session, sleep } from "./session.mjs";
import { fail, string } from "./values.mjs";

const listening = (server) => new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server.address().port)));

export function mediaTypeOf(file) {
  const types = {
    html: "text/html; charset=utf-8", htm: "text/html; charset=utf-8", js: "text/javascript; charset=utf-8", mjs: "text/javascript; charset=utf-8", css: "text/css; charset=utf-8",
    txt: "text/plain; charset=utf-8", json: "application/json", svg: "image/svg+xml", png: "image/png", jpg: "image/jpeg", jpeg: "image/jpeg", wasm: "application/wasm", xml: "text/xml",
  };
  return types[path.extname(file).slice(1).toLowerCase()] ?? "application/octet-stream";
}

/** Serves an HTML file or a folder on loopback, without its hidden files, and returns the app's URL. */
async function serveFiles(folder, address) {
  const [, name, rest] = fs.existsSync(fromHere(folder, address)) ? [null, address, ""] : address.match(/^([^?#]*)(.*)$/s);
  const app = fs.realpathSync(fromHere(folder, name));
  const root = fs.statSync(app).isDirectory() ? app : path.dirname(app);
  const server = http.createServer((request, response) => {
    try {
      const url = new URL(`http://${request.headers.host}${request.url}`);
      const asked = decodeURIComponent(url.pathname);
      let file = fs.realpathSync(path.join(root, asked));
      if (/[/\\]\./.test(asked) || !(file + path.sep).startsWith(root + path.sep) || !["127.0.0.1", "localhost"].includes(url.hostname)) fail("it is not the app's");
      if (fs.statSync(file).isDirectory() && !asked.endsWith("/")) return response.writeHead(302, { Location: `${url.origin}${url.pathname}/${url.search}` }).end();
      if (asked.endsWith("/")) file = path.join(file, "index.html");
      const content = fs.readFileSync(file);
      response.writeHead(200, { "Content-Type": mediaTypeOf(file) }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  session.closers.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listening(server)}/${app === root ? "" : encodeURIComponent(path.basename(app))}${rest}`;
}

/** Replaces {port}, {scratch} and their like. */
export const filled = (text) => text.replace(/\{[^{}\s]+\}/g, (found) => session.places[found] ?? found);

/** Starts a list of words, or a text that is split at unquoted spaces, with no shell. Leading NAME=value words set its environment. */
function launch(command, folder, variables) {
  const unquoted = (word) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, (_, single, double, escaped) => single ?? double?.replace(/\\(.)/gs, "$1") ?? escaped);
  const words = (Array.isArray(command) ? command.map(string) : command.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+/gs).map(unquoted)).map(filled);
  const environment = { ...process.env, ...variables };
  while (/^\w+=/.test(words[0])) environment[words[0].split("=")[0]] = words.shift().replace(/^\w+=/, "");
  const child = childProcess.spawn(words[0], words.slice(1), { cwd: fromHere(folder), env: environment, stdio: ["ignore", "pipe", "pipe"], detached: process.platform !== "win32" });
  const running = { child, log: "" };
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (running.log = (running.log + text).slice(-20_000)));
  running.ended = new Promise((resolve) => child.on("exit", (code, signal) => resolve(code ?? signal)).on("error", (error) => resolve(error.message)));
  running.describe = (end) => `${words[0]} ended with ${end}\n${running.log.slice(-2000)}`;
  return running;
}

export async function run(command, folder) {
  const running = launch(command, folder);
  const end = await running.ended;
  if (end !== 0) fail(running.describe(end));
}

async function startServer({ serve, folder, port }, isUp) {
  const running = launch(serve, folder, { PORT: port });
  const kill = () => {
    try {
      process.kill(process.platform === "win32" ? running.child.pid : -running.child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  process.once("exit", kill);
  const { crashes } = session;
  running.ended.then((end) => crashes.push(`the server ${running.describe(end)}`));
  session.closers.push(async () => {
    process.off("exit", kill);
    kill();
    await running.ended;
    await test.info().attach("server log", { body: running.log });
  });
  for (const deadline = Date.now() + Math.max(60_000, session.settings.startup); !(await isUp()); await sleep(50)) {
    if (crashes.length > 0 || Date.now() > deadline) fail(crashes[0] ?? `the server has not answered\n${running.log.slice(-2000)}`);
  }
}

/** Carries out the spec's prepare and serve lines in a new scratch folder, so each test has a clean server. It returns the app's origin. */
export async function startServers(lines, address) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "scratch-"));
  session.closers.push(() => fs.rmSync(scratch, { recursive: true, force: true }));
  const servers = lines.filter((line) => line.serve);
  session.places["{scratch}"] = scratch;
  for (const server of servers) {
    const probe = net.createServer();
    server.port = session.places[`{${server.name}.port}`] = await listening(probe);
    await new Promise((resolve) => probe.close(resolve));
  }
  const last = servers.at(-1);
  if (last) last.port = address.match(/^https?:\/\/[^/]*:(\d+)/)?.[1] ?? last.port;
  const origin = `http://127.0.0.1:${last?.port}`;
  const answers = () => fetch(new URL(filled(address), origin), { redirect: "manual" }).then(({ status }) => status < 502 || status > 504, () => false);
  const connects = (port) => new Promise((resolve) => {
    const socket = net.connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy()))).on("error", () => resolve(false));
  });
  for (const line of lines) {
    session.places["{port}"] = line.port ?? last?.port;
    if (line.serve) await startServer(line, line === last && !address.startsWith("https:") ? answers : () => connects(line.port));
    else if (line.command) await run(line.command, line.folder);
    else {
      const source = fromHere(line.folder, line.copy);
      fs.cpSync(source, fs.statSync(source).isDirectory() ? scratch : path.join(scratch, path.basename(source)), { recursive: true });
    }
  }
  session.places["{port}"] = last?.port;
  return origin;
}

/** Returns where an app is that has a path on the server, or an address with placeholders. */
export const onServer = (server, address) => new URL(filled(address) || "/", server).href;

/** Returns an app's URL, and serves it if it is a file or a folder. */
export function addressOf(folder, address) {
  if (address.startsWith("file:")) return serveFiles(folder, decodeURI(address.replace(/^file:(\/\/)?/, "")));
  return /^(https?:\/\/|localhost\b(?!\.)|[\w.-]+:\d+|\[)/i.test(address) ? address : serveFiles(folder, address);
}
