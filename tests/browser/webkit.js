// WebKitGTK on a display of its own, driven by WebDriver. Playwright drives only its own build of WebKit.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { test as base, expect } from "./lab.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Xvfb picks a free display, and prints its number once it is ready. */
async function displayOf(xvfb) {
  for await (const number of createInterface(xvfb.stdout)) return `:${number}`;
  throw new Error("Xvfb did not start");
}

async function command(method, url, parameters) {
  const response = await fetch(url, { method, body: JSON.stringify(parameters) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
  return value;
}

class WebKit {
  constructor(session) {
    this.session = session;
  }

  post(path, parameters) {
    return command("POST", `${this.session}/${path}`, parameters);
  }

  /** By way of a blank page, since a change of the link alone would not load the app afresh. */
  async goto(url) {
    await this.post("url", { url: "about:blank" });
    await this.post("url", { url });
  }

  evaluate(action, ...args) {
    return this.post("execute/sync", { script: `return (${action})(...arguments)`, args });
  }

  /** Drags with the mouse along the middle of an element, between two shares of its width. */
  async slide(id, from, to) {
    const { x, y, width, height } = await this.evaluate((id) => {
      const element = document.getElementById(id);
      element.scrollIntoView({ block: "center", behavior: "instant" });
      return element.getBoundingClientRect().toJSON();
    }, id);
    const moveTo = (share) => ({ type: "pointerMove", x: Math.round(x + share * width), y: Math.round(y + height / 2) });
    const actions = [moveTo(from), { type: "pointerDown", button: 0 }, moveTo(to), { type: "pointerUp", button: 0 }];
    await this.post("actions", { actions: [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }] });
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  webkit: async ({}, use) => {
    const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1000x24"], { stdio: ["ignore", "pipe", "ignore"] });
    let driver;
    try {
      // Without a GPU, compositing only makes it slow.
      const env = { ...process.env, DISPLAY: await displayOf(xvfb), GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
      const port = await freePort();
      const address = `http://127.0.0.1:${port}`;
      // In a process group of its own, so that the browser ends with it.
      driver = spawn(process.env.WEBKIT_DRIVER, ["--host=127.0.0.1", `--port=${port}`], { env, stdio: "ignore", detached: true });
      await expect(() => command("GET", `${address}/status`)).toPass({ timeout: 30_000 });
      const { sessionId } = await command("POST", `${address}/session`, { capabilities: {} });
      const webkit = new WebKit(`${address}/session/${sessionId}`);
      await webkit.post("window/rect", { width: 1440, height: 1000 });
      await use(webkit);
    } finally {
      xvfb.kill();
      if (driver?.exitCode === null) process.kill(-driver.pid);
    }
  },
});
