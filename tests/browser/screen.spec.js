// The calm screen: little is in view at first, and nothing is far away.
import { expect, expectNoViolations, test } from "./lab.js";

const LABS = { "Density": "kernel.bw", "Inverse problem": "tsvd.k", "Bayes": "mu.prior.1", "Quantile regression": "tau" };

/** Runs in the page. */
function controlsInView() {
  const all = document.querySelectorAll("button, a[href], input, select, textarea, summary, .knob");
  return [...all].filter((control) => control.checkVisibility({ visibilityProperty: true }) && control.getBoundingClientRect().top < innerHeight).length;
}

/** Runs in the page. */
function clippedTexts() {
  const boxes = [...document.querySelectorAll("input[type=text], nav, .answer")].filter((box) => box.checkVisibility());
  return boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.value ?? box.textContent);
}

test("each lab opens on a sentence, two figures, its main slider and at most 45 controls", async ({ lab, page }) => {
  for (const [name, slider] of Object.entries(LABS)) {
    await lab.open();
    await lab.press(name);
    await expect(page.locator(".answer .stressed").first()).toBeVisible();
    await expect(page.locator("figure")).toHaveCount(2);
    await expect(page.locator(".note:not(.plain)")).toHaveCount(0);
    await expect(lab.byId(`set-${slider}`)).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(controlsInView), name).toBeLessThanOrEqual(45);
    expect(await page.evaluate(() => document.documentElement.scrollHeight), name).toBeLessThanOrEqual(1100);
    const opening = await page.locator(".answer").textContent();
    await page.getByRole("link", { name: /^The paper: / }).click();
    await expect(page.locator(".answer")).not.toHaveText(opening);
  }
});

for (const [width, height] of [[390, 844], [1024, 768]]) {
  test(`at ${width} px the sentence, the main figure and its slider are in view together, and nothing is clipped`, async ({ lab, page }) => {
    await page.setViewportSize({ width, height });
    await lab.open();
    for (const [name, slider] of Object.entries(LABS)) {
      await lab.press(name);
      for (const part of [page.locator(".answer"), page.locator(".lead .plot"), lab.byId(`set-${slider}`)]) await expect(part).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate(clippedTexts)).toEqual([]);
    }
  });
}

test("the sentence follows a drag, and a tally can be typed", async ({ lab, page }) => {
  await lab.open();
  await lab.slide("kernel.bw", 0.5, 0.9, () => expect(page.locator(".answer")).toContainText("One peak"));
  await lab.press("Bayes");
  await lab.button("Your data").click();
  await page.getByLabel("Your data as text").fill("44 of 274");
  await lab.press("Use this text");
  await expect(page.locator(".answer")).toHaveText(/^The chance is 0\.16, and between 0\.12 and 0\.21 with probability 95%\. The posterior is Beta\(45, 231\)\./);
  await expect(lab.figure("marginal:mu").locator("math")).toContainText(/1.*44.*1.*230/);
});

const RICH_SCENES = [
  "lab=density&show=kernel,spline,poly,binned,histogram&deriv=0&kernel.band=pointwise",
  "lab=inverse&problem=blur&show=tsvd,plain,tikhonov,bregman",
  "lab=inverse&data=penguins&by=sex&show=tsvd,kernel",
  "lab=laplace&show=exact,linear,gibbs,walk,mle&draws=200",
  "lab=quantile&data=penguins&y=body_mass_g&x=flipper_length_mm,sex&tau=0.25,0.75&show=gibbs,bugs&draws=200&warmup=100&predict=sex:male",
];

for (const link of RICH_SCENES) {
  test(`one click on a view and one on a fold reach every figure and setting of ${link}`, async ({ lab, page }) => {
    const visible = (selector, name) => page.locator(selector).evaluateAll((all, name) => all.filter((one) => one.checkVisibility()).map((one) => one.dataset[name]), name);
    // Present offers every figure and every setting that has an effect, by another route than the lab's.
    await lab.open(`${link}&mode=present`);
    const figures = await lab.byId("shown-figure").locator("option").evaluateAll((options) => options.map((option) => option.value));
    await page.locator(".chooser input[type=checkbox]").evaluateAll(async (boxes) => {
      for (const box of boxes.filter((box) => !box.checked)) await Promise.resolve(box.click());
    });
    await lab.settled();
    const settings = lab.key("controls").split(",");
    expect(Math.min(figures.length, settings.length)).toBeGreaterThan(3);

    await lab.open(link);
    const reached = [];
    // Repeat and Derivative change the scene, so the first is left out and the second comes last.
    for (const name of (await page.locator(".tabs button").allTextContents()).reverse().slice(1)) {
      await page.locator(".tabs").getByRole("button", { name, exact: true }).press("Enter");
      await lab.settled();
      for (const fold of await page.locator("details:not([open]) > summary:visible").elementHandles()) await fold.press("Enter");
      await lab.painted();
      reached.push(...(await visible("figure", "figure")), ...(await visible(".control", "key")));
      expect(await page.evaluate(clippedTexts)).toEqual([]);
    }
    expect([...figures, ...settings].filter((id) => !reached.includes(id))).toEqual([]);
  });
}

test("any figure can become the main one, and Back and the link keep that and the view", async ({ lab, page }) => {
  await lab.open("lab=laplace");
  await lab.view("Does the model fit?");
  await expectNoViolations(page);
  await lab.pressTool("The next value: axes, files and table");
  await lab.press("Make it the main figure");
  await lab.open(lab.link());
  await expect(page.locator(".lead figure")).toHaveAttribute("data-figure", "next");
  await lab.view("Prior and posterior of μ");
  await expect(page.locator(".view figure")).toHaveAttribute("data-figure", "marginal:mu");
});
