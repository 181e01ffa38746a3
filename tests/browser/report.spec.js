// A figure made ready for a report: its words, marks and size, its pins, and the clipboard.
import { COLOURS, expect, expectNoViolations, test } from "./lab.js";

test("a figure's looks go into the link, the files and the clipboard", async ({ lab, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.open("lab=density&data=strikes&show=kernel,poly");
  await lab.figure("density").getByRole("button", { name: /axes, files/ }).click();
  await page.getByText("for a report").click();
  for (const [name, text] of [["Title", "Strikes <b>"], ["Label of x", "days"], ["Name in the legend: Kernel", "Smooth"], ["Width", "600"]]) {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await page.keyboard.press("Enter");
  }
  await page.getByLabel("Show: Local polynomial").uncheck();
  await page.getByLabel("Logarithmic y").check();
  await expectNoViolations(page);
  expect((await lab.download("SVG")).toString()).toMatch(/width="600"[^]*Strikes &lt;b&gt;[^]*Smooth[^]*days/);
  await lab.button("Copy the figure").click();
  await expect(page.locator(".said")).toHaveText("Copied.");
  const width = await page.evaluate(async () => (await createImageBitmap(await (await navigator.clipboard.read())[0].getType("image/png"))).width);
  expect(width).toBe(1800);

  await lab.open(lab.link());
  await expect(lab.figure("density").locator(".title")).toContainText(/^Strikes <b>.*Smooth/);
  expect((await lab.ink("density", COLOURS.orange)).count).toBe(0);
  await page.getByLabel("Example", { exact: true }).selectOption("nile");
  await expect(lab.figure("density").getByRole("heading")).toHaveText("Density");
});

test("three priors are pinned and named, and come back from the link", async ({ lab, page }) => {
  await lab.open("lab=laplace&model=bernoulli&show=exact&mu.prior=beta(1,1)");
  for (const a of ["5", "20", "50"]) {
    await lab.press("Pin");
    await lab.type("mu.prior.1", a);
  }
  await page.getByLabel("Name of pin 1").fill("Flat");
  await page.keyboard.press("Enter");
  await lab.open(lab.link());
  const legend = lab.figure("marginal:mu").locator(".legend");
  await expect(legend).toContainText(/Flat.*Beta\(5,1\), pinned.*Beta\(20,1\), pinned/);
  await lab.press("Remove pin 2");
  await expect(legend).not.toContainText("Beta(5,1)");
});

test("figures and table headings explain themselves", async ({ lab, page }) => {
  await lab.open("lab=laplace&view=numbers");
  await lab.press("About Estimates");
  await expect(page.locator(".glossary")).toContainText("the mean of one observation.");
  await lab.pressTool("About Prior and posterior of μ");
  await expect(lab.figure("marginal:mu").locator(".caption")).toBeVisible();
});

test("a page in the dark theme prints in the light one", async ({ lab, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await lab.open("lab=density");
  const background = () => lab.plot("density").locator("canvas").first().evaluate((canvas) => canvas.getContext("2d").getImageData(0, 0, 1, 1).data[0]);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect(await background()).toBe(255);
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  await expect.poll(background).toBeLessThan(50);
});
