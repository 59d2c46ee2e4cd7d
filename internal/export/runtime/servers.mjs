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
function launch(command, folder, variables, input = "ignore") {
  const unquoted = (word) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, (_, single, double, escaped) => single ?? double?.replace(/\\(.)/gs, "$1") ?? escaped);
  const words = (Array.isArray(command) ? command.map(string) : command.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+/gs).map(unquoted)).map(filled);
  const environment = { ...process.env, ...variables };
  while (/^\w+=/.test(words[0])) environment[words[0].split("=")[0]] = words.shift().replace(/^\w+=/, "");
  const child = childProcess.spawn(words[0], words.slice(1), { cwd: fromHere(folder), env: environment, stdio: [input, "pipe", "pipe"], detached: process.platform !== "win32" });
  const running = { child, log: "" };
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (running.log = (running.log + text).slice(-20_000)));
  running.ended = new Promise((resolve) => child.on("exit", (code, signal) => resolve(code ?? signal)).on("error", (error) => resolve(error.message)));
  running.describe = (end) => `${words[0]} ended with ${end}\n${running.log.slice(-2000)}`;
  return running;
}

/** Signals a program and all that it has started. */
function signalGroup({ child }, signal) {
  try {
    if (process.platform === "win32") child.kill(signal);
    else process.kill(-child.pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Has a program, and all that it starts, killed at the end of the test. It returns the way to do that sooner. */
function killAtEnd(running) {
  const kill = () => {
    if (!running.isKilled) signalGroup(running, "SIGKILL");
    running.isKilled = true;
    process.off("exit", kill);
    return running.ended;
  };
  process.once("exit", kill);
  session.closers.push(kill);
  return kill;
}

async function succeeds(running) {
  const end = await running.ended;
  if (end !== 0) fail(running.describe(end));
}

export const run = (command, folder) => succeeds(launch(command, folder));

/** Returns the loopback address at which something takes a connection at a port, as a URL spells it. */
async function listenerAt(port) {
  for (const host of ["127.0.0.1", "::1"]) {
    const connects = await new Promise((resolve) => {
      // A connection to a free port can be given that port as its own, and so reach itself.
      const socket = net.connect(port, host, () => {
        resolve(socket.localPort !== socket.remotePort);
        socket.destroy();
      }).on("error", () => resolve(false));
    });
    if (connects) return host === "::1" ? "[::1]" : host;
  }
}

async function startServer(server) {
  const { serve, folder, port, firstPage } = server;
  if (await listenerAt(port)) fail(`the server cannot start: another program listens on port ${port}, and would be tested in its place`);
  const { crashes, places } = session;
  const usual = places["{port}"];
  places["{port}"] = port;
  // Some servers end when their input does.
  const running = launch(serve, folder, { PORT: port }, "pipe");
  places["{port}"] = usual;
  let isExpected = false;
  running.ended.then((end) => isExpected || crashes.push(`the server ${running.describe(end)}`));
  const kill = killAtEnd(running);
  const portFreed = async () => {
    for (const deadline = Date.now() + 2000; Date.now() < deadline && (await listenerAt(port)); ) await sleep(10);
  };
  server.stop = async () => {
    if (isExpected) return;
    isExpected = true;
    signalGroup(running, "SIGTERM");
    await Promise.all([Promise.race([running.ended, sleep(2000)]), portFreed()]);
    await kill();
    await portFreed();
    await test.info().attach("server log", { body: running.log });
  };
  session.closers.push(server.stop);
  const answers = () => fetch(`http://${server.host}:${port}${firstPage}`, { redirect: "manual" }).then(({ status }) => status < 502 || status > 504, () => false);
  for (const deadline = Date.now() + Math.max(60_000, session.settings.startup); ; await sleep(50)) {
    server.host = await listenerAt(port);
    if (server.host && (!firstPage || (await answers()))) return;
    if (crashes.length > 0 || Date.now() > deadline) fail(crashes[0] ?? `the server has not answered\n${running.log.slice(-2000)}`);
  }
}

/** Makes a server the app's. It takes the port that an address on this machine names outright, and must answer the app's page. */
function serveApp(server, address) {
  const isPath = address === "" || address.startsWith("/");
  const whole = isPath ? `http://localhost:${server.port}${filled(address)}` : filled(address).replace(/^(?!\w+:\/\/)/, "http://");
  const url = URL.canParse(whole) && new URL(whole);
  if (!url || !url.port || !/^((.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname)) return;
  if (!isPath && !/^[^/]*(\/\/)?[^/]*\{/.test(address)) server.port = Number(url.port);
  if (url.protocol === "http:" && Number(url.port) === server.port) server.firstPage = url.pathname + url.search;
}

/** Carries out the spec's prepare and serve lines in a new scratch folder, so each test has a clean server. It returns the app's origin. */
export async function startServers(lines, address) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "scratch-"));
  session.closers.push(() => fs.rmSync(scratch, { recursive: true, force: true }));
  session.servers = lines.filter((line) => line.serve);
  session.places["{scratch}"] = scratch;
  const notePort = ({ name, port }) => Object.assign(session.places, { "{port}": port, [`{${name}.port}`]: port });
  for (const server of session.servers) {
    const probe = net.createServer();
    server.port = await listening(probe);
    notePort(server);
    await new Promise((resolve) => probe.close(resolve));
  }
  const last = session.servers.at(-1);
  if (last) {
    serveApp(last, address);
    notePort(last);
  }
  for (const line of lines) {
    if (line.serve) await startServer(line);
    else if (line.command) {
      const running = launch(line.command, line.folder);
      killAtEnd(running);
      await succeeds(running);
    } else {
      const source = fromHere(line.folder, line.copy);
      fs.cpSync(source, fs.statSync(source).isDirectory() ? scratch : path.join(scratch, path.basename(source)), { recursive: true });
    }
  }
  // To a browser, localhost is another site than its address.
  return last && `http://${String(last.serve).includes("localhost:{port}") ? "localhost" : last.host}:${last.port}`;
}

/** Reads the files at some paths in the scratch folder, with the logs that SQLite keeps beside a database. */
export function filesAt(paths) {
  const scratch = session.places["{scratch}"];
  const under = (file) => {
    const found = fs.lstatSync(file, { throwIfNoEntry: false });
    if (found?.isDirectory()) return fs.readdirSync(file).flatMap((name) => under(path.join(file, name)));
    return found?.isFile() ? [[file, fs.readFileSync(file)]] : [];
  };
  const wholes = scratch ? paths.map((name) => path.join(scratch, filled(name.replace(/^\{scratch\}/, "")))) : [];
  return { paths, files: new Map(wholes.flatMap((file) => [file, ...(file === scratch ? [] : [`${file}-wal`, `${file}-shm`, `${file}-journal`])]).flatMap(under)) };
}

/** Starts the servers anew, with the files that filesAt has read put back. */
export async function restartServers({ paths, files } = filesAt([])) {
  for (const server of session.servers.toReversed()) await server.stop();
  for (const file of filesAt(paths).files.keys()) if (!files.has(file)) fs.rmSync(file);
  for (const [file, content] of files) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  for (const server of session.servers) await startServer(server);
}

/** Puts back the files that filesAt has read, if they have changed. */
export async function restoreFiles(saved) {
  const { files } = filesAt(saved.paths);
  if (files.size !== saved.files.size || [...files].some(([file, content]) => !saved.files.get(file)?.equals(content))) await restartServers(saved);
}

/** Returns where an app is that has a path on the server, or an address with placeholders. */
export const onServer = (server, address) => new URL(filled(address) || "/", server).href;

/** Returns an app's URL, and serves it if it is a file or a folder. */
export function addressOf(folder, address) {
  if (address.startsWith("file:")) return serveFiles(folder, decodeURI(address.replace(/^file:(\/\/)?/, "")));
  return /^(https?:\/\/|localhost\b(?!\.)|[\w.-]+:\d+|\[)/i.test(address) ? address : serveFiles(folder, address);
}
