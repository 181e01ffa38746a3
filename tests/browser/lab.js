// The page as a user handles it. Every test also fails on a console error or a request to another origin.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../scripts/site.mjs";

export { expect };
export const fixture = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
export const COLOURS = { blue: [0, 114, 178], orange: [213, 94, 0], green: [0, 138, 102], violet: [74, 63, 159], red: [198, 40, 57] };

export async function expectNoViolations(page) {
  const axe = new AxeBuilder({ page }).setLegacyMode();
  // The dark theme changes nothing but colours.
  if ((await page.locator("html").getAttribute("data-theme")) === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
  else axe.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]);
  const { violations } = await axe.analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)} ${node.failureSummary}`))).toEqual([]);
}

export class Lab {
  constructor(page, url) {
    Object.assign(this, { page, url });
  }

  async open(link = "") {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(link ? `${this.url}#${link}` : this.url);
    await this.settled();
  }

  /** The work is done, and what it gave has been painted. */
  async settled() {
    await this.page.evaluate(async () => {
      const frame = () => new Promise((done) => requestAnimationFrame(done));
      const isDone = () => document.querySelector(".status")?.dataset.state === "done" && !document.querySelector(".toast")?.textContent.includes("Reading");
      await frame();
      do await frame();
      while (!isDone());
      await frame();
      await frame();
    });
  }

  painted() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  link() {
    return new URL(this.page.url()).hash.slice(1);
  }

  key(name) {
    return new URLSearchParams(this.link()).get(name);
  }

  /** By id, which may hold dots. */
  byId(id) {
    return this.page.locator(`[id="${id}"]`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true }).first();
  }

  async press(name) {
    await this.button(name).click();
    await this.settled();
  }

  /** Presses a button that shows only while the pointer is on its figure or its control. */
  async pressTool(name) {
    const tool = this.page.getByRole("button", { name, exact: true, includeHidden: true }).first();
    await this.page.locator("figure, .control", { has: tool }).first().hover();
    await tool.click();
  }

  /** Switches the language or the theme. */
  async prefer(name) {
    await this.page.locator("[popovertarget=preferences]").click();
    await this.button(name).click();
    await this.page.keyboard.press("Escape");
  }

  async view(name) {
    await this.page.locator(".tabs").getByRole("button", { name, exact: true }).click();
    await this.settled();
  }

  /** The control, with its fold open. */
  async control(id) {
    const control = this.byId(`set-${id}`);
    await control.waitFor({ state: "attached" });
    for (const fold of await this.page.locator("details:not([open])", { has: control }).all()) await fold.locator("> summary").click();
    return control;
  }

  async type(key, text) {
    await (await this.control(`${key}-box`)).fill(text);
    await this.page.keyboard.press("Enter");
    await this.settled();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      (document.querySelector("textarea") ?? document.body).dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  /** Adds an estimator to those that are shown. */
  async show(label) {
    await this.byId("compare").selectOption({ label });
    await this.settled();
  }

  async tick(name) {
    await this.page.getByRole("checkbox", { name, exact: true }).check();
    await this.settled();
  }

  async openFile(file) {
    await this.button("Your data").click();
    await this.page.locator("input[type=file]").setInputFiles(file);
    await this.settled();
  }

  /** Presses at one place and moves to another, both as shares of the element. `meanwhile` runs before letting go. */
  async drag(element, [fromX, fromY], [toX, toY], meanwhile) {
    await element.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await element.boundingBox();
    await this.page.mouse.move(x + fromX * width, y + fromY * height);
    await this.page.mouse.down();
    await this.page.mouse.move(x + toX * width, y + toY * height, { steps: 8 });
    await meanwhile?.();
    await this.page.mouse.up();
    await this.settled();
  }

  async slide(key, from, to, meanwhile) {
    await this.drag(await this.control(key), [from, 0.5], [to, 0.5], meanwhile);
  }

  figure(id) {
    return this.page.locator(`[data-figure="${id}"]`);
  }

  plot(id) {
    return this.figure(id).locator(".plot");
  }

  /** Where a figure is painted in this colour: how many pixels, and their extent as shares of the canvas. */
  ink(id, colour) {
    return this.plot(id).locator("canvas").first().evaluate((canvas, colour) => {
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const ink = { count: 0, left: 1, right: 0, top: 1 };
      // The first pixel is background, with which the edges of a line are blended.
      const contrasts = colour.map((part, i) => Math.abs(part - data[i]));
      const strongest = contrasts.indexOf(Math.max(...contrasts));
      for (let at = 0; at < data.length; at += 4) {
        const cover = (data[at + strongest] - data[strongest]) / (colour[strongest] - data[strongest]);
        if (cover < 0.78 || colour.some((part, i) => Math.abs(data[i] + (data[at + i] - data[i]) / Math.min(cover, 1) - part) > 12)) continue;
        const [x, y] = [((at / 4) % width) / width, Math.floor(at / 4 / width) / height];
        Object.assign(ink, { count: ink.count + 1, left: Math.min(ink.left, x), right: Math.max(ink.right, x), top: Math.min(ink.top, y) });
      }
      return ink;
    }, colour);
  }

  /** The number in the first table that has this column, in the first row with this text. The view stays as it was. */
  async cell(row, column) {
    const [open] = await this.page.locator(".tabs [aria-current]").allTextContents();
    const isElsewhere = open && !["Numbers", "Repeat"].includes(open);
    // Without the mouse, which may be in the middle of a drag.
    const turnTo = (name) => this.page.locator(".tabs").getByRole("button", { name, exact: true }).dispatchEvent("click");
    if (isElsewhere) await turnTo("Numbers");
    const table = this.page.locator(".numbers table", { has: this.page.getByRole("columnheader", { name: column, exact: true }) }).first();
    await table.waitFor();
    const place = (await table.locator("th").allTextContents()).indexOf(column);
    const text = await table.locator("tbody tr", { hasText: row }).first().locator("td").nth(place).textContent();
    if (isElsewhere) await turnTo(open).then(() => this.painted());
    return parseFloat(text.replace("−", "-"));
  }

  async download(name, within = this.page.getByRole("dialog")) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), within.getByRole("button", { name, exact: true }).click()]);
    return readFileSync(await download.path());
  }

  /** What "Download results" saves. */
  async results() {
    await this.button("Share and export").click();
    const results = JSON.parse(await this.download("Download results"));
    await this.page.keyboard.press("Escape");
    await expect(this.page.locator("dialog textarea")).toHaveCount(0);
    return results;
  }

  run(link, data) {
    return this.page.evaluate(([link, data]) => estimatorLab.run(link, Array.isArray(data) ? Uint8Array.from(data) : data), [link, data]);
  }
}

/** Somebody else's browser, with nothing stored. */
export async function stranger(browser, lab) {
  const page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => lab.faults.push(error.message));
  return new Lab(page, lab.url);
}

export const test = base.extend({
  site: [
    // Playwright needs the pattern, to see that no other fixture is used.
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const site = await serve();
      await use(site);
      await site.close();
    },
    { scope: "worker" },
  ],
  faults: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(http:\/\/127\.0\.0\.1|blob|data|file):/.test(request.url()) || faults.push(request.url()));
    await use(faults);
    expect(faults).toEqual([]);
  },
  lab: async ({ page, site, faults }, use) => use(Object.assign(new Lab(page, site.url), { faults })),
});
