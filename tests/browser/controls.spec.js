// Sliders, boxes and points answer to the hand as one would expect.
import { expect, test } from "./lab.js";

const FAR = "lab=laplace&show=linear,exact&law=laplace(1013,1)&n=1000&mu.prior=normal(1013,0.03)&sigma.prior=invgamma(5,4)";
const priorMean = async (lab) => Number(await lab.byId("set-mu.prior.1-box").inputValue());

test("a prior's mean follows the pointer, in steps that are small beside the prior's SD", async ({ lab, page }) => {
  await lab.open(FAR);
  const { x, y, width, height } = await lab.byId("set-mu.prior.1").boundingBox();
  await page.mouse.move(x + 0.2 * width, y + height / 2);
  await page.mouse.down();
  const means = [];
  for (let pixel = 0; pixel < 0.6 * width; pixel++) {
    await page.mouse.move(x + 0.2 * width + pixel, y + height / 2);
    means.push(await priorMean(lab));
  }
  await page.mouse.up();
  const steps = means.slice(1).map((mean, place) => mean - means[place]);
  expect(Math.min(...steps)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...steps)).toBeLessThan(0.5 * 0.03);
  expect(means.at(-1) - means[0]).toBeGreaterThan(5 * 0.03);
});

test("the linear Bayes formula has the digits to be followed", async ({ lab, page }) => {
  await lab.open(`${FAR}&view=linear`);
  const numbers = (await page.locator(".view .formula mn").allTextContents()).map(Number).filter((number) => number > 1000);
  const [statistic, , prior, estimate] = numbers;
  expect(new Set([statistic, prior, estimate]).size).toBe(3);
  expect(estimate).toBeCloseTo((await lab.results()).values["linear.mu"], 2);
});

test("a click above a point adds another, and a click on it takes hold of it", async ({ lab }) => {
  await lab.open("lab=density&n=400");
  await lab.pressTool("Edit points");
  const { width, height } = await lab.plot("density").boundingBox();
  await lab.plot("density").click({ position: { x: 0.5 * width, y: 0.3 * height } });
  await lab.settled();
  expect(lab.key("edits")).toMatch(/^add\([^;]*$/);
  await lab.drag(lab.plot("density"), [0.5, 1 - 56 / height], [0.7, 1 - 56 / height]);
  expect(lab.key("edits")).toMatch(/^add\([^;]*;move\([^;]*$/);
});

test("pasting works while a menu has the focus, and is answered in a lesson", async ({ lab, page }) => {
  const pasteInto = (element, text) => element.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
  await lab.open();
  await pasteInto(lab.byId("set-law"), "1 2 6");
  await expect.poll(() => lab.key("data")).toBe("own");
  await lab.open("lesson=tour");
  await pasteInto(page.locator("body"), "north\nsouth");
  await expect(page.locator(".toast")).toContainText("number");
  await pasteInto(page.locator("body"), "1 2 6");
  await expect(page.locator(".toast")).toContainText("now shows your data");
});

test("decimal commas, hyphens and full-width commas are understood", async ({ lab, page }) => {
  await lab.open("lab=quantile&show=classical");
  await lab.type("tau", "0,9");
  expect(lab.key("tau")).toBe("0.9");
  await lab.open("lab=density&study=true&study.reps=5&study.sweep=kernel.bw&study.values=1");
  await lab.byId("set-study.values").fill("plug-in，0.3，0.6");
  await page.keyboard.press("Enter");
  await lab.settled();
  await expect(page.locator(".numbers").first().locator("tbody tr")).toHaveCount(3);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  for (const [link, slider, figure] of [["", "set-kernel.bw", "derivative"], ["lab=laplace&view=scale", "set-sigma.prior.1", "marginal:sigma"], ["lab=laplace", "set-mu.prior.1", "marginal:mu"]]) {
    test(`the figure ${figure} is in view while its slider moves`, async ({ lab }) => {
      await lab.open(link);
      await lab.byId(slider).evaluate((input) => input.scrollIntoView({ block: "center" }));
      await lab.slide(slider.slice(4), 0.4, 0.6, () => expect(lab.plot(figure)).toBeInViewport({ ratio: 1 }));
      await expect(lab.byId(slider)).toBeInViewport();
    });
  }

  test("no table is cut off", async ({ lab, page }) => {
    for (const link of ["lab=quantile&data=generated&draws=200", "lab=laplace", "lab=inverse", "lab=laplace&study=true&study.reps=5"]) {
      await lab.open(`${link}&view=numbers`);
      await expect(page.locator(".numbers .scroll")).not.toHaveCount(0);
      for (const table of await page.locator(".numbers .scroll").all()) {
        await table.scrollIntoViewIfNeeded();
        expect(await table.evaluate((frame) => frame.scrollWidth - frame.clientWidth), link).toBe(0);
      }
    }
  });
});
