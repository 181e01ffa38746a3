import { COLOURS, expect, test } from "./lab.js";

test("inverse: noise blows the naive inverse up, the cut calms it, and too much merges the modes", async ({ lab, page }) => {
  await lab.open("lab=inverse&show=tsvd,plain&lower=-5&upper=5&noise=0.001&seed=3");
  await page.getByLabel("Make it a density", { exact: true }).uncheck();
  await lab.type("noise", "0");
  const quiet = await lab.cell("Naive", "l₂ error");
  await lab.slide("noise", 0.1, 0.62);
  expect(await lab.cell("Naive", "l₂ error")).toBeGreaterThan(3 * quiet);

  const spectrum = lab.plot("spectrum");
  await lab.drag(spectrum, [0.5, 0.4], [0.93, 0.4]);
  const [wild, wildInk] = [await lab.cell("Truncated", "l₂ error"), await lab.ink("density", COLOURS.orange)];
  await lab.drag(spectrum, [0.93, 0.4], [0.55, 0.4]);
  expect(await lab.cell("Truncated", "l₂ error")).toBeLessThan(wild / 5);
  expect((await lab.ink("density", COLOURS.orange)).count).toBeLessThan(wildInk.count / 3);
  await page.getByLabel("Make it a density", { exact: true }).check();
  await lab.settled();
  expect([lab.key("tsvd.k"), await lab.cell("Truncated", "Peaks")]).toEqual(["10", 2]);
  await lab.drag(spectrum, [0.55, 0.4], [0.4, 0.4]);
  expect(await lab.cell("Truncated", "Peaks")).toBe(1);

  await spectrum.hover({ position: { x: 170, y: 80 } });
  await expect(page.locator(".read-out")).toContainText(/^index i2Kept21.33$/);
  const isPainted = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width || 1, canvas.height || 1).data.some(Boolean);
  await expect.poll(() => lab.plot("density").locator("canvas").last().evaluate(isPainted)).toBe(true);
});

test("laplace: a prior pulls at n = 10 and hardly at n = 1,000, and a conflict is pointed out", async ({ lab, page }) => {
  await lab.open("lab=laplace&mu.prior=normal(0,0.4)&sigma.prior=invgamma(6,5)");
  const pull = async () => {
    await lab.type("mu.prior.1", "0");
    const before = [await lab.cell("Exact", "μ"), await lab.cell("Linear", "μ"), await lab.cell("Maximum", "μ")];
    await lab.slide("mu.prior.1", 0.5, 0.6);
    return [await lab.cell("Exact", "μ"), await lab.cell("Linear", "μ"), await lab.cell("Maximum", "μ")].map((after, i) => after - before[i]);
  };
  const few = await pull();
  await lab.type("n", "1000");
  const many = await pull();
  expect(Math.min(few[0], few[1])).toBeGreaterThan(0.2);
  expect(Math.max(many[0], many[1])).toBeLessThan(0.04);
  expect([few[2], many[2]]).toEqual([0, 0]);
  await lab.view("Linear Bayes");
  await expect(page.locator(".view math").first()).toContainText(lab.key("mu.prior").match(/\((.*),/)[1]);
  await lab.type("mu.prior.1", "5");
  await expect(page.locator(".lead .notices")).toContainText("disagree about μ");
});

test("laplace: Gibbs walks over the contours, and its draws download", async ({ lab }) => {
  await lab.open("lab=laplace&draws=200&warmup=50&figure=contours");
  const whole = (await lab.ink("contours", COLOURS.green)).count;
  await lab.press("Step");
  await expect(lab.figure("contours")).toContainText("Iteration 1");
  expect((await lab.ink("contours", COLOURS.green)).count).toBeLessThan(whole / 5);
  await lab.press("Play");
  await expect(lab.figure("contours")).toContainText(/Iteration ([3-9]|\d\d)/);
  await lab.press("Pause");
  await lab.button("Share and export").click();
  expect((await lab.download("Draws")).toString().trim().split("\n")).toHaveLength(1 + 4 * 250);
});

test("quantile: line and chains follow τ provisionally, and the final result depends only on the link", async ({ lab, page }) => {
  await lab.open("lab=quantile&tau=0.1");
  const [low, lowInk] = [await lab.cell("slope", "Estimate"), await lab.ink("scatter", COLOURS.green)];
  await page.evaluate(() => {
    new MutationObserver(() => (window.sawProvisional ||= !!document.querySelector("figure.provisional"))).observe(document.body, { attributes: true, subtree: true });
  });
  await lab.slide("tau", 0.11, 0.89);
  expect(await page.evaluate(() => window.sawProvisional)).toBe(true);
  await expect(page.locator(".provisional")).toHaveCount(0);
  expect(await lab.cell("slope", "Estimate")).toBeGreaterThan(low + 0.25);
  expect((await lab.ink("scatter", COLOURS.green)).right).toBeLessThan(lowInk.right - 0.2);
  expect(await lab.cell("Gibbs", "Proportion below")).toBeCloseTo(Number(lab.key("tau")), 1);
  await expect(lab.figure("trace:gibbs:b1")).toBeInViewport();
  expect(await lab.results()).toEqual(await lab.run(`lab=quantile&tau=${lab.key("tau")}`));
});

test("quantile: a pasted table with a redundant column is mended in one click", async ({ lab, page }) => {
  await lab.open("lab=quantile&draws=300");
  await lab.paste("a\ty\ttwice\n1.5\t3\t3\n2\t7\t4\n4\t8\t8\n7\t16\t14\n9\t17\t18");
  await page.getByLabel("twice").check();
  await expect(page.locator(".alert")).toContainText("twice is a linear function");
  await lab.press("Leave out twice");
  expect(await lab.cell("slope of a", "Estimate")).toBeGreaterThan(1);
});

test("quantile: a long run shows progress and a first line, and can be stopped", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lab=quantile&data=generated&n=100000&draws=50000`);
  await expect.poll(() => page.locator("progress").evaluate((bar) => bar.value)).toBeGreaterThan(0);
  expect((await lab.ink("scatter", COLOURS.orange)).count).toBeGreaterThan(300);
  await lab.button("Stop").click();
  await expect(page.locator(".halted")).toContainText("Stopped");
  await lab.press("Density");
  expect(await lab.cell("Kernel", "Area")).toBe(1);
});
