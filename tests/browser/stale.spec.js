// Results know what they belong to: after Stop, an error, other data or a late arrival.
import { expect, test } from "./lab.js";

async function typeWithoutWaiting(lab, key, text) {
  await lab.byId(`set-${key}-box`).fill(text);
  await lab.page.keyboard.press("Enter");
}

test("after Stop, earlier results are faded, named as such, and cannot be saved", async ({ lab, page }) => {
  await lab.open("lab=quantile&data=generated&view=numbers");
  await typeWithoutWaiting(lab, "n", "2000000");
  await page.locator(".progress button").dispatchEvent("click");
  await expect(page.locator(".halted")).toContainText("Stopped before anything was computed");
  await expect(page.locator("figure:not(.stale), .numbers:not(.stale)")).toHaveCount(0);
  await expect(lab.plot("scatter").locator("canvas").first()).toHaveCSS("opacity", "0.35");
  await expect(lab.button("Save as CSV: Coefficients")).toBeDisabled();
  await lab.button("Share and export").click();
  for (const name of ["Download results", "Draws"]) await expect(lab.button(name)).toBeDisabled();
  await page.keyboard.press("Escape");
  await lab.figure("scatter").locator(".tools button").last().click();
  await expect(lab.button("Numbers as CSV")).toBeDisabled();
  await page.keyboard.press("Escape");
  await page.goBack();
  await lab.settled();
  await expect(page.locator(".stale, .halted .note")).toHaveCount(0);
});

test("a large fit shows its progress, and Stop says that its first answer is rough", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lab=quantile&data=generated&n=200000&draws=50000`);
  await expect.poll(() => page.locator(".status progress").evaluate((bar) => bar.position)).toBeGreaterThan(0);
  await expect(lab.figure("scatter")).toBeVisible();
  await lab.button("Stop").click();
  await expect(page.locator(".halted")).toContainText("first, rough answer");
  await expect(lab.figure("scatter")).toHaveClass(/provisional/);
});

test("a study that has an error offers no earlier study's file", async ({ lab }) => {
  await lab.open("lab=inverse&study=true&study.reps=5");
  await lab.page.evaluate(() => (location.hash = "lab=density&study=true&study.sweep=n&study.values=many"));
  await expect(lab.page.locator(".alert")).toContainText("many");
  await lab.button("Share and export").click();
  await expect(lab.button("Study")).toBeDisabled();
});

test("writing a long file of draws shows its progress and can be stopped", async ({ lab, page }) => {
  await lab.open("lab=laplace&show=gibbs&draws=100000&chains=16");
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await lab.button("Share and export").click();
  await lab.button("Draws").click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("dialog progress")).toHaveCount(0);
  await lab.download("Data used");
  expect(downloads).toEqual(["estimator-lab-data.csv"]);
});

test("pins go when the figure shows another quantity or other data", async ({ lab, page }) => {
  await lab.open("lab=density&data=nile&deriv=1");
  await lab.press("Pin");
  await lab.type("kernel.bw", "30");
  await expect(lab.figure("derivative")).toContainText("pinned");
  await lab.press("f″");
  await expect(lab.figure("derivative")).not.toContainText("pinned");
  await expect(lab.figure("density")).toContainText("pinned");
  await page.getByLabel("Example", { exact: true }).selectOption("penguins");
  await lab.settled();
  await expect(lab.figure("density")).not.toContainText("pinned");
  await expect(lab.button("Pin")).toHaveAttribute("aria-pressed", "false");
});

test("a study's pins go with another derivative", async ({ lab }) => {
  await lab.open("lab=density&deriv=1&study=true&study.reps=5&study.sweep=n&study.values=50,100");
  await lab.press("Pin");
  await expect(lab.figure("sweep")).toContainText("Pin 1");
  await lab.press("f″");
  await expect(lab.figure("sweep")).not.toContainText(/pin/i);
});

test("a figure left over from other data cannot be edited", async ({ lab }) => {
  await lab.open("lab=density&n=20");
  await lab.pressTool("Edit points");
  await lab.paste("income;height\n1,250;1.725\n2,500;1.650\n3,750;1.810");
  await lab.figure("density").locator("canvas").first().click({ force: true, position: { x: 200, y: 200 } });
  expect(lab.link()).not.toContain("edits");
});

test("a paste wins over a file that was opened before it and is read after it", async ({ lab, page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/reader.*\.wasm$/, (route) => held.then(() => route.continue()));
  await lab.open();
  await lab.button("Your data").click();
  // A file that is overtaken before its reading begins is never read.
  const begun = page.waitForRequest(/reader.*\.wasm$/);
  await page.locator("input[type=file]").setInputFiles({ name: "slow.csv", mimeType: "text/csv", buffer: Buffer.from("10\n20\n60") });
  await begun;
  await lab.paste("1\n2\n3\n4\n10");
  const reader = page.waitForEvent("worker");
  release();
  await (await reader).waitForEvent("close");
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).toBe(4);
});
