// What the browser stores, or refuses to, in Chromium and in Firefox.
import { readFileSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { launchOptions } from "../../scripts/site.mjs";
import { expect, fixture, test } from "./lab.js";

/** Never regenerate it: it stands for what an earlier release left in a user's browser. */
const PROFILE = JSON.parse(readFileSync(fixture("fixtures/profile-v1.json"), "utf8"));
const BROWSERS = {
  Chromium: { executablePath: launchOptions.executablePath, args: [...launchOptions.args, "--no-sandbox"] },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX },
};

async function inBrowser(options, work) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1440, height: 900 } });
  const errors = [];
  const newTab = async (address) => {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(address);
    return page;
  };
  try {
    await work(newTab);
    // Where storage is forbidden, Firefox itself reports the refused service worker, though the page catches that.
    expect(errors.filter((error) => !/ServiceWorker.*Storage access is restricted/.test(error))).toEqual([]);
  } finally {
    await browser.close();
  }
}

const textOf = (page, selector) => page.evaluate((selector) => [...document.querySelectorAll(selector)].map((element) => (element.matches("input") ? element.value : element.textContent)).join(" "), selector);
const expectText = (page, selector) => expect.poll(() => textOf(page, selector));
const expectMean = (page, mean) => expect.poll(() => page.evaluate(async () => (await estimatorLab.run(location.hash)).values?.["data.mean"])).toBe(mean);

function press(page, name) {
  const click = (name) => {
    const button = [...document.querySelectorAll("button, a")].find((button) => button.textContent === name);
    button?.click();
    return Boolean(button);
  };
  return expect.poll(() => page.evaluate(click, name)).toBe(true);
}

async function write(page, selector, text) {
  await page.waitForSelector(selector);
  await page.$eval(selector, (box, text) => Object.assign(box, { value: text }).dispatchEvent(new Event("input", { bubbles: true })), text);
}

async function useText(page, text) {
  await press(page, "Your data");
  await write(page, "textarea", text);
  await press(page, "Use this text");
}

for (const [name, options] of Object.entries(BROWSERS)) {
  test(`${name} opens a version 1 profile whole`, ({ site }) => inBrowser(options, async (newTab) => {
    const first = await newTab(`${site.url}#lesson=all`);
    await first.waitForSelector(".lessons .card");
    await first.evaluate(({ names, files, ...profile }) => new Promise((done) => {
      Object.assign(localStorage, profile.localStorage);
      indexedDB.open("estimator-lab").onsuccess = ({ target }) => {
        const transaction = target.result.transaction(["names", "files"], "readwrite");
        for (const entry of names) transaction.objectStore("names").put(entry);
        for (const [id, text] of Object.entries(files)) transaction.objectStore("files").put(text, id);
        transaction.oncomplete = () => done();
      };
    }), PROFILE);
    const page = await newTab(`${site.url}#lab=laplace`);
    await press(page, "Your data");
    await expectMean(page, 6.25);
    await press(page, "Lessons");
    await press(page, "A draft");
    await expectMean(page, 6.25);
    await press(page, "Lessons");
    await press(page, "身高 <b>与</b> 带宽");
    await press(page, "My answers");
    await expectText(page, "#student, .given").toBe("Student One 168.8 Bandwidth h = 0.2 甲 =1+1 因为");
    await expectText(page, ".hand-in .note").toMatch(/^Right\. At 0\.2 the error .* Not quite/);
  }));

  test(`${name} keeps a lesson that it has no room for, marks it, and stores it once there is room`, ({ site }) => inBrowser(options, async (newTab) => {
    const other = await newTab(`${site.url}#lesson=all`);
    const page = await newTab(`${site.url}#lesson=all`);
    await press(page, "Copy and change");
    await page.waitForSelector(".editor textarea");
    const fill = () => {
      localStorage.flag = "a";
      const before = localStorage.length;
      for (let size = 2 ** 22; size >= 1; ) {
        try {
          localStorage[`filler${localStorage.length}`] = "x".repeat(size);
        } catch {
          size /= 2;
        }
      }
      return localStorage.length - before;
    };
    // Room can come free a moment later, so it is filled until nothing more fits.
    await expect.poll(() => page.evaluate(fill), { intervals: [500] }).toBe(0);
    const title = "A long title ".repeat(30).trim();
    await write(page, ".editor textarea", title);
    await page.evaluate(() => addEventListener("storage", () => (window.hasHeard = true)));
    await other.evaluate(() => (localStorage.flag = "b"));
    await expect.poll(() => page.evaluate(() => window.hasHeard)).toBe(true);
    await expectText(page, ".editor [role=alert]").toContain("Not saved");
    await press(page, "Lessons");
    await expectText(page, ".lessons .card").toMatch(new RegExp(`${title}.*Not saved`));
    await other.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("filler")).forEach((key) => delete localStorage[key]));
    await expectText(page, ".lessons").not.toContain("Not saved");
    await expectText(other, ".lessons").toContain(title);
  }));

  test(`${name} is asked for lasting storage once there are data to keep`, ({ site }) => inBrowser(options, async (newTab) => {
    const page = await newTab(`${site.url}#lab=density`);
    await page.evaluate(() => void (navigator.storage.persist = async () => (window.hasAsked = true)));
    await useText(page, "1\n2\n6");
    await expect.poll(() => page.evaluate(() => window.hasAsked)).toBe(true);
  }));
}

test("Firefox starts where storage is forbidden, and data and answers last for the visit", ({ site }) => {
  const forbidding = { ...BROWSERS.Firefox, extraPrefsFirefox: { "network.cookie.cookieBehavior": 2 } };
  return inBrowser(forbidding, async (newTab) => {
    const page = await newTab(`${site.url}#lab=density`);
    await useText(page, "1\n2\n6");
    await expectMean(page, 3);
    await press(page, "Lessons");
    await press(page, "A first posterior: is the coin fair?");
    await press(page, "I am fairly sure about p");
    await press(page, "My answers");
    await expectText(page, ".hand-in").toMatch(/Not saved.*Right\./);
  });
});
