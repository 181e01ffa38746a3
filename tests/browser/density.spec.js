import { COLOURS, expect, test } from "./lab.js";

const HEIGHTS = "height\r\n" + [161, 164.5, 165, 167, 168.5, 169, 170, 176, 178, 179.5, 180, 181, 183, 186].join("\r\n");

async function pasteForTheKernel(lab) {
  await lab.open();
  await lab.paste(HEIGHTS);
  await lab.byId("estimator").selectOption("kernel");
  await lab.view("Derivative");
}

test("opens on a finished picture", async ({ lab }) => {
  await lab.open();
  for (const figure of ["density", "derivative"]) expect((await lab.ink(figure, COLOURS.blue)).count).toBeGreaterThan(500);
  expect(await lab.cell("Kernel", "Peaks")).toBe(2);
  expect(await lab.cell("Kernel", "Integrated squared error of f′")).toBeGreaterThan(0);
});

test("a pasted column follows the slider while it is dragged, on axes that hold still", async ({ lab }) => {
  await pasteForTheKernel(lab);
  await lab.type("kernel.bw", "2");
  const { values, curves } = await lab.results();
  expect(values["data.n"]).toBe(14);
  const slope = (x) => HEIGHTS.split("\r\n").slice(1).reduce((sum, value) => sum - ((x - value) / 2) * Math.exp(-(((x - value) / 2) ** 2) / 2), 0) / (14 * 4 * Math.sqrt(2 * Math.PI));
  curves.kernel.x.forEach((x, i) => expect(curves.kernel.y[i]).toBeCloseTo(slope(x), 6));

  const before = await lab.ink("derivative", COLOURS.blue);
  await lab.slide("kernel.bw", 0.5, 0.8, async () => {
    await expect(lab.page.locator(".answer")).toContainText("One peak");
    expect((await lab.ink("derivative", COLOURS.blue)).top).toBeGreaterThan(before.top + 0.1);
  });
  expect(Number(lab.key("kernel.bw"))).toBeGreaterThan(6);
});

test("reload keeps the data and the settings, and Back undoes a step", async ({ lab, page }) => {
  await pasteForTheKernel(lab);
  await lab.type("kernel.bw", "2,5");
  await lab.press("f″");
  expect(page.url()).not.toContain("164.5");
  await page.reload();
  await lab.settled();
  expect([await lab.cell("Kernel", "Bandwidth"), lab.key("deriv"), (await lab.results()).values["data.n"]]).toEqual([2.5, "2", 14]);
  await page.goBack();
  await expect(lab.figure("derivative")).toContainText("First derivative");
});

test("own data come along to another lab, and settings stay behind", async ({ lab }) => {
  await pasteForTheKernel(lab);
  await lab.type("kernel.bw", "2");
  await lab.press("Inverse problem");
  expect([lab.key("lower"), lab.key("noise"), (await lab.results()).values["data.n"]]).toEqual(["auto", "0", 14]);
  await lab.press("Density");
  expect(lab.key("kernel.bw")).toBe("2");
});

test("the chosen column survives regression and a lesson", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("a,b\n1.5,10\n2,30\n4,20\n9,60");
  await page.getByLabel("Column", { exact: true }).selectOption("b");
  await lab.press("Quantile regression");
  await lab.button("Lessons").click();
  await page.locator(".lessons a").first().click();
  await lab.settled();
  await lab.press("Bayes");
  expect((await lab.results()).values["data.mean"]).toBe(30);
});

test("an unusable setting is explained beside its control, over the earlier picture", async ({ lab, page }) => {
  await lab.open("lab=density&kernel.shape=epanechnikov");
  await lab.view("Derivative");
  await expect(page.locator('[data-key="kernel.shape"] .error')).toContainText("not smooth enough for derivative 1");
  expect((await lab.ink("density", COLOURS.blue)).count).toBeGreaterThan(500);
  await lab.press("Use the Gaussian");
  await lab.type("kernel.bw", "wide");
  await expect(page.locator('[data-key="kernel.bw"] .error')).toContainText("a number above 0");
  await lab.press("Use the default");
  await expect(page.locator(".error")).toHaveCount(0);
});

test("a crashed worker is restarted with a message, and the data survive", async ({ lab, page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    // A request that cannot be decoded makes the wasm panic for real.
    Worker.prototype.postMessage = function (message, ...rest) {
      const garbles = window.garbleNext;
      window.garbleNext = false;
      return garbles ? post.call(this, new Uint8Array(0)) : post.call(this, message, ...rest);
    };
  });
  await pasteForTheKernel(lab);
  await page.evaluate(() => (window.garbleNext = true));
  await lab.type("kernel.bw", "3");
  await expect(page.locator(".toast")).toContainText("restarted");
  expect((await lab.results()).values).toMatchObject({ "data.n": 14, "kernel.bw": 3 });
  expect(lab.faults.splice(0).every((fault) => fault.includes("panicked"))).toBe(true);
});

test("the pointer reads values out and shows the kernels, and axes can be dragged or typed", async ({ lab, page }) => {
  await lab.open("lab=density&law=normal(0,1)");
  await lab.plot("density").hover();
  await expect(page.locator(".read-out")).toContainText(/Truth0\.3[89]/);
  const painted = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter((part, i) => i % 4 === 2 && part > 150).length;
  await expect.poll(() => lab.plot("density").locator("canvas").last().evaluate(painted)).toBeGreaterThan(500);

  await lab.drag(lab.plot("density"), [0.5, 0.95], [0.7, 0.95]);
  expect(Number(lab.key("view.x").split(",")[1])).toBeLessThan(2.5);
  await lab.button("Density: axes, files and table").click();
  for (const [end, text] of [["from", "-1"], ["to", "1"]]) {
    await page.getByLabel(`x: ${end}`).fill(text);
    await page.keyboard.press("Enter");
  }
  await page.keyboard.press("Escape");
  await lab.settled();
  const { x } = (await lab.results()).curves.kernel;
  expect([x[0], x.at(-1)]).toEqual([-1, 1]);
});

test("estimatorLab.run leaves the page alone and is not superseded by a drag", async ({ lab, page }) => {
  await lab.open();
  const slow = lab.run("lab=density&law=normal(0,1)&n=1000000&at=0");
  await lab.slide("kernel.bw", 0.6, 0.3);
  expect((await slow).curves.kernel.y[0]).toBeCloseTo(0.3989, 2);
  const address = page.url();
  expect((await lab.run("lab=density", "north\nsouth")).error.code).toBe("no-numbers");
  expect(page.url()).toBe(address);
  expect(await lab.run(address.split("#")[1])).toEqual(await lab.results());
});

test.describe("on a dense screen", () => {
  test.use({ deviceScaleFactor: 2.5 });
  test("a figure has a pixel for each of the screen's", async ({ lab }) => {
    await lab.open();
    expect(await lab.plot("density").locator("canvas").first().evaluate((canvas) => canvas.width / canvas.clientWidth)).toBeCloseTo(2.5, 2);
  });
});

test("zeros stand as a stem beside the density of the rest, and one click smooths them too", async ({ lab }) => {
  await lab.open("lab=density");
  await lab.paste(`${HEIGHTS}${"\n0".repeat(21)}`);
  await expect(lab.figure("density").locator(".legend")).toContainText("60% at 0");
  expect(await lab.cell("Log-spline", "Area")).toBeCloseTo(0.4, 3);
  await lab.press("Smooth them too");
  expect(await lab.cell("Log-spline", "Area")).toBeCloseTo(1, 3);
});
