import { COLOURS, expect, test } from "./lab.js";

const SQUARES = "area\n" + Array.from({ length: 100 }, (_, i) => (i + 1) ** 2 / 100).join("\n");

test("given data open on the spline alone, with the paper's estimators a click away", async ({ lab }) => {
  await lab.open();
  await lab.paste(SQUARES);
  expect([lab.key("show"), lab.key("deriv")]).toEqual(["spline", "0"]);
  expect((await lab.ink("density", COLOURS.violet)).count).toBeGreaterThan(500);
  await lab.view("Smoothness");
  await expect(lab.figure("smoothness")).toBeVisible();
  await lab.show("Kernel");
  expect(await lab.cell("Kernel", "Area")).toBeCloseTo(1, 2);
});

test("a range is typed or dragged, and Back undoes the drag", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(SQUARES);
  await page.getByLabel("Probability between: from").fill("49,5");
  await page.keyboard.press("Enter");
  await lab.settled();
  expect(await lab.cell("Sample", "P(x ≥ 49.5)")).toBe(0.3);
  expect(await lab.cell("Log-spline", "P(x ≥ 49.5)")).toBeCloseTo(0.3, 1);

  await lab.drag(lab.plot("density"), [0.6, 0.5], [0.3, 0.5]);
  const [low, high] = lab.key("between").split(",").map(Number);
  expect((await lab.results()).values["spline.probability"]).toBeCloseTo((Math.sqrt(high) - Math.sqrt(low)) / 10, 1);
  await page.goBack();
  await expect(lab.byId("set-between-to")).toHaveValue("");
  await (await lab.control("p")).fill("0.5");
  await page.keyboard.press("Enter");
  await lab.settled();
  expect(await lab.cell("Sample", "0.5 quantile")).toBeCloseTo(25.5, 1);
});

test("a component of one's own law is dragged on the figure", async ({ lab, page }) => {
  await lab.open("lab=density&law=mixture");
  const knob = page.locator(".knob").first();
  const before = await knob.boundingBox();
  await lab.drag(knob, [0.5, 0.5], [-4, 0.5]);
  expect(Number(lab.key("law").split(",")[1])).toBeLessThan(-2.2);
  expect(lab.key("between") ?? "").toBe("");
  expect((await knob.boundingBox()).x).not.toBe(before.x);
});
