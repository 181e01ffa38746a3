// A link loads the app and the parts that it needs. The others are fetched when they are wanted, or when the page is idle.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist } from "../../scripts/site.mjs";
import { COLOURS, expect, test } from "./lab.js";

/** Every part but those that are named. */
const partsBut = (...names) => new RegExp(`/(?!${names.join("|")})[A-Z]\\w+-\\w+\\.wasm$`);
const REST = partsBut("Density");
const LOADING = "Loading this part of the app";

/** Keeps these parts from the page until the function that this gives is called. */
async function holdRest(page, parts = REST) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(parts, (route) => released.then(() => route.continue()));
  return release;
}

for (const [id, part] of Object.entries({ density: "Density", inverse: "Inverse", laplace: "Laplace", quantile: "Quantile" })) {
  for (const [data, parts] of Object.entries({ "&data=generated": [part], "&data=penguins": [part, "Examples"] })) {
    test(`lab=${id}${data} loads at most 950 KB gzipped for its first figure`, async ({ lab, page }) => {
      await holdRest(page, partsBut(...parts));
      const loaded = [];
      page.on("response", (response) => response.url().startsWith("http") && loaded.push(basename(response.url())));
      await lab.open(`lab=${id}${data}`);
      await expect(page.locator(".plot canvas").first()).toBeVisible();
      const sizes = loaded.map((name) => gzipSync(readFileSync(join(dist, name.includes(".") ? name : "index.html"))).length);
      expect(sizes).toHaveLength(2 + parts.length);
      expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(950_000);
    });
  }
}

test("the opening scene works without the other parts", async ({ lab, page }) => {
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
  "a dialog": [(lab) => lab.button("Share and export").click(), (lab) => lab.button("Download results")],
  "a presentation": [(lab) => lab.button("Present").click(), (lab) => lab.page.locator("main.screen")],
  "the lessons": [(lab) => lab.page.locator("nav button").last().click(), (lab) => lab.page.locator("a[href*='lesson=blur']")],
  "a lesson's link": [(lab) => lab.page.locator(".intro span a").click(), (lab) => lab.page.locator(".question")],
};

for (const [name, [ask, answer]] of Object.entries(WANTS)) {
  test(`asking for ${name} waits for its part`, async ({ lab, page }) => {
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

test("one can go back to the opening lab while a part is awaited", async ({ lab, page }) => {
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

test("if a part cannot be fetched the page says so and tries again, and pasted data are not lost", async ({ lab, page }) => {
  await page.route(REST, (route) => route.fulfill({ body: "<p>Sign in to use this network</p>" }));
  await lab.open();
  const pasting = lab.paste("height\n1.62\n1.75\n1.81\n1.58\n1.69");
  await expect(page.getByText("A part of the app could not be loaded").locator("visible=true")).toHaveCount(1);
  await page.unroute(REST);
  await pasting;
  expect((await lab.results()).values["data.n"]).toBe(5);
});
