// The Bayes lab as a first course uses it.
import { COLOURS, expect, expectNoViolations, test } from "./lab.js";

test("votes: the example brings its model, the prior is dragged, and the data come in one at a time", async ({ lab, page }) => {
  await lab.open("lab=laplace");
  await lab.press("Examples");
  await page.getByRole("combobox", { name: "Example" }).selectOption("Votes in 1996");
  await lab.settled();
  expect(lab.key("model")).toBe("bernoulli");
  expect(await lab.cell("Exact", "p")).toBeCloseTo(394 / 946, 3);

  await lab.open("lab=laplace&model=bernoulli&data=anes96&mu.prior=beta(20,10)&first=0&view.x=0,1");
  expect(await lab.cell("Exact", "p")).toBeCloseTo(2 / 3, 3);
  const before = (await lab.ink("marginal:mu", COLOURS.orange)).right;
  await lab.drag(lab.figure("marginal:mu").locator(".knob").first(), [0.5, 0.5], [-25, 0.5]);
  expect(lab.key("mu.prior")).not.toBe("beta(20,10)");
  expect((await lab.ink("marginal:mu", COLOURS.orange)).right).toBeLessThan(before - 0.2);

  await lab.slide("first", 0.01, 0.99);
  expect(await lab.cell("Linear", "p")).toBe(await lab.cell("Exact", "p"));
  expect(await lab.cell("Exact", "p")).toBeCloseTo(0.41, 1);
  await lab.drag(lab.plot("marginal:mu"), [0.1, 0.05], [0.9, 0.05]);
  expect((await lab.results()).values["exact.probability"]).toBeGreaterThan(0.99);
});

test("counts under the wrong model are offered one that suits, and the Poisson check finds them too spread out", async ({ lab, page }) => {
  await lab.open("lab=laplace&model=bernoulli");
  await lab.paste(`visits\n${"0\n0\n0\n1\n0\n9\n2\n0\n14\n1\n".repeat(4)}`);
  await lab.byId("set-model").selectOption("bernoulli");
  await expect(page.locator(".alert")).toContainText("9");
  await lab.press("Use the normal model");
  await lab.byId("set-model").selectOption("poisson");
  await expect(page.getByText("hardly ever gives data like these")).toBeVisible();
  await lab.view("Does the model fit?");
  await expect(lab.figure("replicas")).toBeAttached();
});

test("the random walk opens its view, and its step decides how much is accepted", async ({ lab }) => {
  await lab.open("lab=laplace&model=normal&draws=500");
  await lab.show("Random walk");
  await expect(lab.figure("contours")).toBeInViewport();
  await expect(lab.button("Step")).toBeInViewport();
  await expect(lab.figure("growth:walk")).toBeAttached();
  await lab.type("walk.step", "0.01");
  await expect(lab.figure("contours")).toContainText(/9\d% accepted/);
  await lab.type("walk.step", "30");
  await expect(lab.figure("contours")).toContainText(/: \d% accepted/);
  await lab.drag(lab.figure("contours").locator(".knob").first(), [0.5, 0.5], [5, -3]);
  expect(lab.key("start").split(",")).toHaveLength(8);
  expect(await lab.results()).toEqual(await lab.run(lab.link()));
});

test("pasted data get the model that suits them, by name and with its own controls", async ({ lab, page }) => {
  await lab.open("lab=laplace");
  await lab.paste(`vote,height\n${Array.from({ length: 50 }, (_, i) => `${i % 6 ? 0 : 1},${160 + ((i * 37) % 50) / 2.3}\n`).join("")}`);
  const shown = lab.byId("set-model").locator("option:checked");
  await expect(shown).toHaveText("Bernoulli (auto)");
  await expect(page.getByText("The Bernoulli model was chosen")).toBeVisible();
  await expect(lab.button("σ and its prior")).toHaveCount(0);
  await lab.byId("set-x").selectOption("height");
  await expect(shown).toHaveText("normal (auto)");
  await lab.view("σ and its prior");
  await expect(lab.byId("set-sigma.prior")).toBeVisible();
  expect(lab.key("model")).toBe("auto");
});

test("a pasted dose and response get a curve, which a prior on its slope flattens", async ({ lab, page }) => {
  await lab.open("lab=laplace");
  await lab.paste(`dead,dose\n${Array.from({ length: 60 }, (_, i) => `${Number((i * 37) % 60 < i)},${i / 7}\n`).join("")}`);
  await page.getByRole("checkbox", { name: "dose", exact: true }).check();
  await lab.settled();
  await expect(page.locator(".answer")).toContainText("the odds of dead are multiplied");
  const free = (await lab.results()).values["hmc.b1"];
  expect(free).toBeGreaterThan(0.4);
  await lab.type("slope.prior.2", "0.01");
  const results = await lab.results();
  expect(results.values["hmc.b1"]).toBeLessThan(free / 10);
  await expectNoViolations(page);
});

test("two samplers are watched side by side, from their first draw", async ({ lab }) => {
  await lab.open("lab=laplace&data=cars&model=normal&terms=speed&centre=false&show=walk,hmc&view=walk");
  await expect(lab.button("Step")).toBeInViewport();
  await lab.press("Step");
  await expect(lab.figure("contours")).toContainText(/Iteration 1\D.*leapfrog/);
  await expect(lab.figure("contours:walk")).toContainText(/Iteration 1\D.* = .*(accepted|rejected)/);
  await lab.byId("film-speed").selectOption("fast");
  await lab.press("Play");
  await expect(lab.figure("growth:walk")).toContainText(/After \d\d+ iterations, R-hat is/);
});
