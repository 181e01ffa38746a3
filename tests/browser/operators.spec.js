// The inverse lab beyond the paper: other matrices, a drawn truth, and a pasted system.
import { readFileSync } from "node:fs";
import { COLOURS, expect, fixture, test } from "./lab.js";

test("a blur follows a drawn truth, its width and Back", async ({ lab, page }) => {
  await lab.open("lab=inverse&tsvd.k=30");
  await page.getByRole("combobox", { name: "Problem" }).selectOption("Blur");
  await lab.settled();
  expect(lab.key("tsvd.k")).toBe("auto");
  await expect(lab.byId("compare").getByRole("option", { name: "Kernel" })).toHaveCount(0);
  await lab.view("Data and K");
  for (const id of ["truth", "observed", "matrix"]) await expect(lab.figure(id)).toBeVisible();

  await lab.drag(lab.plot("solution"), [0.8, 0.1], [0.98, 0.1]);
  expect(lab.key("signal")).toBe("drawn");
  expect((await lab.results()).curves.tsvd.y[92]).toBeGreaterThan(0.9);
  const sharp = await lab.cell("Truncated", "l₂ error");
  await lab.slide("problem.1", 0.49, 0.9);
  expect(await lab.cell("Truncated", "l₂ error")).toBeGreaterThan(1.5 * sharp);
  await page.goBack();
  await lab.settled();
  expect(await lab.cell("Truncated", "l₂ error")).toBe(sharp);

  await lab.plot("solution").hover();
  await expect(page.locator(".read-out")).toContainText("Resolution here");
});

test("a pasted K and b are solved, and each rule for λ has its curve", async ({ lab, page }) => {
  await lab.open("lab=inverse&problem=own&show=tikhonov");
  await expect(page.locator(".alert")).toContainText("last column is b");
  await lab.paste(readFileSync(fixture("cases/data/own-data.csv"), "utf8"));
  expect((await lab.ink("solution", COLOURS.green)).count).toBeGreaterThan(300);
  await lab.byId("set-tikhonov.lambda-rule").selectOption("gcv");
  await lab.view("Choosing λ");
  const { values } = await lab.results();
  expect(values["tikhonov.lambda"]).toBe(values["tikhonov.lambda.gcv"]);
  for (const id of ["risk-by-lambda", "gcv:lambda", "discrepancy:lambda", "l-curve:lambda"]) await expect(lab.figure(id)).toBeAttached();
});

test("the largest matrix can be stopped, and a larger one is refused", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lab=inverse&problem=integral&cells=700&show=tikhonov&tikhonov.order=2`);
  await expect(lab.button("Stop")).toBeVisible();
  // The worker is in an SVD, which cannot pause, so it is ended.
  await Promise.all([page.workers()[0].waitForEvent("close"), lab.button("Stop").click()]);
  await expect(page.locator(".halted")).toContainText("Stopped");
  await lab.open("lab=inverse&problem=shaw&cells=701");
  await expect(page.locator(".alert")).toContainText("At most 700");
});

test("a long spectrum is deblurred after one click, and keeps its baseline", async ({ lab }) => {
  await lab.open("lab=inverse&problem=blur");
  const row = (_, i) => `${400 + i / 4},${500 + 100 * Math.exp(-(((i - 300) / 60) ** 2)) + Math.sin(i * i)}`;
  await lab.paste(`wavelength,intensity\n${Array.from({ length: 1024 }, row).join("\n")}`);
  await lab.press("Average every 2 rows");
  const { y } = (await lab.results()).curves.tsvd;
  expect([y.length, Math.min(...y) > 490, Math.max(...y) < 660]).toEqual([512, true, true]);
});
