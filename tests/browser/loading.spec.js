// A first visit has only the first wasm module, and fetches the rest when it is wanted or idle.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist } from "../../scripts/site.mjs";
import { COLOURS, expect, test } from "./lab.js";

const REST = /rest-\w+\.wasm$/;
const LOADING = "Loading this part of the app";

/** Keeps the rest from the page until the function that this gives is called. */
async function holdRest(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(REST, (route) => released.then(() => route.continue()));
  return release;
}

test("the opening scene is under 600 KB gzipped", () => {
  const files = readdirSync(dist).filter((name) => /^(index\.html|app-\w+\.wasm)$/.test(name));
  expect(files).toHaveLength(2);
  expect(files.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0)).toBeLessThan(600_000);
});

test("the opening scene works without the rest", async ({ lab, page }) => {
  await holdRest(page);
  await lab.open();
  const before = await lab.ink("density", COLOURS.blue);
  await lab.slide("kernel.bw", 0.5, 0.1);
  expect((await lab.ink("density", COLOURS.blue)).top).toBeLessThan(before.top);
  await lab.press("New sample");
  await lab.press("Pin");
  await lab.plot("density").hover();
  await expect(page.locator(".read-out")).toContainText("Truth");
  await page.goBack();
  await lab.settled();
  await expect(page.locator(".stale, .note.error")).toHaveCount(0);
});

const WANTS = {
  "another lab": [(lab) => lab.page.locator("nav button").nth(3).click(), (lab) => lab.figure("scatter")],
  "a study": [(lab) => lab.button("Repeat").click(), (lab) => lab.figure("cloud")],
  "an example": [(lab) => lab.button("Examples").click(), (lab) => lab.page.getByRole("button", { name: "Adelie" }).first()],
  "a dialog": [(lab) => lab.button("Export").click(), (lab) => lab.button("Download results")],
  "a presentation": [(lab) => lab.button("Present").click(), (lab) => lab.page.locator("main.screen")],
  "the lessons": [(lab) => lab.page.locator("nav button").last().click(), (lab) => lab.page.locator("a[href*='lesson=blur']")],
  "a lesson's link": [(lab) => lab.page.locator(".intro a").click(), (lab) => lab.page.locator(".question")],
};

for (const [name, [ask, answer]] of Object.entries(WANTS)) {
  test(`asking for ${name} waits for the rest`, async ({ lab, page }) => {
    const release = await holdRest(page);
    await lab.open();
    await ask(lab);
    await expect(page.locator(".toast")).toContainText(LOADING);
    await expect(answer(lab)).toHaveCount(0);
    release();
    await expect(answer(lab)).toBeVisible();
    await expect(page.getByText(LOADING)).toHaveCount(0);
  });
}

test("one can go back to the opening lab while the rest is awaited", async ({ lab, page }) => {
  await holdRest(page);
  await lab.open();
  for (const away of [page.locator("nav button").nth(2), lab.button("Repeat"), lab.button("Present")]) {
    await away.click();
    await expect(page.locator(".toast")).toContainText(LOADING);
    await expect(page.locator("nav")).toBeVisible();
    await page.goBack();
    await lab.press("New sample");
    await expect(page.locator(".stale")).toHaveCount(0);
  }
});

test("if the rest cannot be fetched the page says so and tries again, and pasted data are not lost", async ({ lab, page }) => {
  await page.route(REST, (route) => route.fulfill({ body: "<p>Sign in to use this network</p>" }));
  await lab.open();
  const pasting = lab.paste("height\n1.62\n1.75\n1.81\n1.58\n1.69");
  await expect(page.getByText("A part of the app could not be loaded").locator("visible=true")).toHaveCount(1);
  await page.unroute(REST);
  await pasting;
  expect((await lab.results()).values["data.n"]).toBe(5);
});
