// A regression on a real table: categories, curves, interactions and predictions.
import { readFileSync } from "node:fs";
import { COLOURS, expect, fixture, test } from "./lab.js";

const choose = async (lab, label, option) => {
  await lab.page.getByLabel(label, { exact: true }).selectOption(option);
  await lab.settled();
};

test("a table's columns become terms, and predictions and the link follow them", async ({ lab, page }) => {
  await lab.open("lab=quantile&draws=200&warmup=100");
  await lab.paste(readFileSync(fixture("cases/data/survey.csv"), "utf8"));
  await choose(lab, "Response", "wage");
  await page.getByRole("checkbox", { name: "code" }).uncheck();
  await lab.settled();
  await lab.tick("age");
  await lab.tick("region");
  await expect(page.getByRole("checkbox", { name: "id", exact: true })).toHaveCount(0);
  const against = await lab.cell("West − North", "Estimate");
  await choose(lab, "Reference", "West");
  expect(await lab.cell("North − West", "Estimate")).toBeCloseTo(-against, 0);
  await choose(lab, "Interaction", "age × region");
  await choose(lab, "Shape of age", "polynomial");
  await lab.type("x-size-age", "2");
  await expect(page.locator(".model")).toHaveText("wage ~ poly(age,2) + category(region,West) + poly(age,2):category(region,West)");
  for (const colour of [COLOURS.blue, COLOURS.orange, COLOURS.green]) expect((await lab.ink("scatter", colour)).count).toBeGreaterThan(300);
  await lab.view("Coefficients");
  await expect(page.locator(".view figure")).toHaveCount(9);

  await lab.tick("Predict for two cases");
  await lab.view("Prediction");
  await choose(lab, "region in case B", "North");
  await expect(lab.figure("prediction")).toBeInViewport();
  await expect(lab.figure("prediction").locator(".legend")).toContainText("region = North");
  const results = await lab.results();
  expect(await lab.cell("Gibbs", "B − A")).toBeCloseTo(results.values["gibbs.change"], 1);
  await page.reload();
  await lab.settled();
  expect(await lab.results()).toEqual(results);

  await page.getByRole("checkbox", { name: "region" }).uncheck();
  await lab.settled();
  expect([lab.key("x"), lab.key("predict.versus").includes("region")]).toEqual(["poly(age,2)", false]);
});

test("a line through a wave is offered a curve, whose fan follows its size and keeps the edits", async ({ lab, page }) => {
  await lab.open("lab=quantile&data=generated&n=300&curve=wave&errors=hetero&show=classical&tau=0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9&edits=drop(0)");
  await lab.press("Fit a curve in x");
  await expect(lab.button("auto")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("[data-figure^=residuals]").first()).toBeInViewport();
  const picture = () => lab.plot("scatter").locator("canvas").first().evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await lab.slide("x-size-x", 0.3, 0.7, () => expect.poll(picture).not.toBe(before));
  expect([lab.key("x"), lab.key("edits")]).toEqual(["spline(x,15)", "drop(0)"]);
  await lab.plot("scatter").hover();
  await expect(page.locator(".read-out li", { hasText: "τ =" })).toHaveCount(9);
  const sorted = await picture();
  await lab.press("Show the raw lines");
  expect([lab.key("rearrange"), (await picture()) === sorted]).toEqual(["false", false]);
});

test("the slope's prior has its sliders beside its figure, and pulls the posterior", async ({ lab }) => {
  await lab.open("lab=quantile&draws=300");
  await lab.view("Priors");
  await expect(lab.byId("set-slope.prior.2")).toBeInViewport();
  await expect(lab.figure("prior")).toBeInViewport();
  const free = await lab.cell("slope of income", "Estimate");
  await lab.slide("slope.prior.2", 0.9, 0.2);
  expect(await lab.cell("slope of income", "Estimate")).toBeLessThan(free - 0.2);
});

test("the slope's prior stays with its predictor when another is shown", async ({ lab }) => {
  await lab.open("lab=quantile&data=stackloss&slope.prior=normal(3,0.01)&draws=300&view=prior");
  await lab.byId("set-focus").selectOption("watertemp");
  await lab.settled();
  await expect(lab.byId("set-slope.of")).toHaveValue("airflow");
  expect((await lab.results()).values["gibbs.b1"]).toBeCloseTo(3, 1);
});
