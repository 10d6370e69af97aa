// WebKit has its own rule on when a page may use the clipboard. Puppeteer cannot drive it, so this
// speaks WebDriver to it, on a screen that nobody sees.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE } from "./desk.mjs";

/** WebDriver's code for the Ctrl key. */
const CTRL = "\uE009";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Tries until it gives something. */
async function until(what, attempt) {
  for (const start = Date.now(); Date.now() - start < PATIENCE; await sleep(100)) {
    const found = await attempt().catch(() => undefined);
    if (found) return found;
  }
  return assert.fail(`${what} never came`);
}

async function copyAndFollow(address, send) {
  const run = (script) => send("execute/sync", { script: `return ${script}`, args: [] });
  const act = async (id, action, body = {}) => {
    const found = await send("element", { using: "css selector", value: `#${id}` });
    await send(`element/${Object.values(found)[0]}/${action}`, body);
  };
  const read = (id, what) => run(`document.getElementById("${id}").${what}`);
  const settled = () =>
    until("the page", () => run('!!document.querySelector("body:not(.busy) #strip")'));

  await send("url", { url: address });
  await settled();
  await act("start-risk", "click");
  await act("share", "click");
  assert.match(await until("a notice", () => read("notices", "textContent")), /is copied/);
  await act("start-units", "click");
  await act("paste-units", "value", { text: `${CTRL}v` });
  const link = await until("the link", () => read("paste-units", "value"));

  await run("localStorage.clear()");
  await send("url", { url: "about:blank" });
  await send("url", { url: link });
  await settled();
  assert.equal(await read("field-name", "value"), "Risk");
}

/** @param {import("./desk.mjs").Desk} desk */
export async function copiesALink(desk) {
  const port = await freePort();
  const words = ["-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver", `--port=${port}`];
  // In a group of its own, so that the screen and the browser end with it.
  const driver = spawn("xvfb-run", words, { stdio: "ignore", detached: true });
  const send = async (path, body) => {
    const request = { method: "POST", body: JSON.stringify(body) };
    const reply = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await reply.json();
    assert.ok(reply.ok, `${path}: ${value?.error} ${value?.message}`);
    return value;
  };
  try {
    await desk.open();
    await until("WebKitWebDriver", () => fetch(`http://127.0.0.1:${port}/status`));
    const { sessionId } = await send("session", { capabilities: {} });
    await copyAndFollow(desk.address, (path, body) => send(`session/${sessionId}/${path}`, body));
  } finally {
    if (driver.pid) process.kill(-driver.pid);
    await desk.close();
  }
}
