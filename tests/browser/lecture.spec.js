import { readFileSync } from "node:fs";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { COLOURS, Lab, expect, fixture, test } from "./lab.js";

const sharedLink = (page) => page.getByRole("textbox", { name: "Link" }).inputValue();

test("presenting shows one figure in thick lines, and answers to keys and a clicker", async ({ lab, page }) => {
  await lab.open("lesson=tour");
  const usual = await lab.ink("density", COLOURS.blue);
  await lab.press("Present");
  await expect(page.locator("figure")).toHaveCount(1);
  await expect(page.getByRole("slider")).toHaveCount(1);
  expect((await lab.ink("density", COLOURS.blue)).count).toBeGreaterThan(2 * usual.count);
  await page.keyboard.press("PageDown");
  await expect(page.locator("h1")).toContainText("another sample");
  await lab.settled();
  await page.keyboard.press("p");
  await page.keyboard.press("n");
  await expect(page.locator(".legend")).toContainText("Seed = 1, pinned");
  expect(lab.key("seed")).not.toBe("1");
  await page.keyboard.press("Escape");
  await expect(page.locator(".steps")).toContainText("2 of 5");
  await expect(page.locator("header")).toBeVisible();
});

test("a slider plays by itself until it is paused", async ({ lab }) => {
  await lab.open("lab=density&kernel.bw=0.1");
  await lab.pressTool("Play Bandwidth h");
  await expect.poll(() => lab.cell("Kernel", "Bandwidth")).toBeGreaterThan(0.3);
  await lab.press("Pause Bandwidth h");
  expect(await lab.cell("Kernel", "Bandwidth")).toBe(Number(lab.key("kernel.bw")));
});

test("a link holds the user's data only when asked to, and its QR code is that link", async ({ lab, page, browser }) => {
  await lab.open();
  await lab.paste("secret\n1.5\n2.25\n6");
  await lab.button("Share and export").click();
  const bare = await sharedLink(page);
  await page.getByLabel("Include my data").check();
  const full = await sharedLink(page);
  const { data, width, height } = PNG.sync.read(await page.locator(".qr").screenshot());
  expect(jsQR(new Uint8ClampedArray(data), width, height).data).toBe(full);

  const other = new Lab(await browser.newPage(), lab.url);
  await other.open(bare.split("#")[1]);
  await expect(other.page.locator(".alert")).toContainText("left out of the link");
  await other.open(full.split("#")[1]);
  expect((await other.results()).values["data.mean"]).toBe(3.25);
  await expect.poll(() => other.key("table")).toBeNull();
  await other.open(full.split("#")[1].slice(0, -9));
  await expect(other.page.locator(".alert")).toContainText("damaged");
  await other.open("v=7&lab=future");
  await expect(other.page.locator(".alert")).toContainText("format 7");
  await other.press("Start afresh");
  await expect(other.figure("density")).toBeVisible();
  await other.page.close();
});

test("data too long for a link travel in a scene file", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(readFileSync(fixture("cases/data/laplace-5000.csv"), "utf8"));
  await lab.show("Kernel");
  await lab.type("kernel.bw", "0.2");
  const results = await lab.results();
  await lab.button("Share and export").click();
  await page.getByLabel("Include my data").check();
  await expect(page.getByRole("dialog")).toContainText("too long");
  const buffer = await lab.download("Save a scene file");
  await lab.open("lab=laplace");
  await lab.openFile(fixture("fixtures/scene-v1.json"));
  expect((await lab.results()).values).toMatchObject({ "data.mean": 3.25, "kernel.bw": 0.7 });
  await lab.openFile({ name: "scene.json", mimeType: "application/json", buffer });
  expect(await lab.results()).toEqual(results);
});

test("version 1 links give the same numbers in the browser as natively", async ({ lab }) => {
  await lab.open();
  for (const { link, values } of JSON.parse(readFileSync(fixture("fixtures/links-v1.json"), "utf8"))) {
    const results = await lab.run(link);
    for (const [name, value] of Object.entries(values)) expect(results.values[name] / value, link).toBeCloseTo(1, 9);
  }
});

test("the iframe snippet embeds a working figure", async ({ lab, page }) => {
  await lab.open("lab=density&kernel.bw=0.25");
  await lab.button("Share and export").click();
  const snippet = await page.getByRole("textbox", { name: "For a course page" }).inputValue();
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body: `<link rel="icon" href="data:,">${snippet}` }));
  await page.goto(`${lab.url}course.html`);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByLabel("Bandwidth h, as a number")).toHaveValue("0.25");
  await expect(frame.locator("figcaption")).toContainText("Kernel runs between");
  await expect(frame.locator("header")).toHaveCount(0);
});

test("a figure saves as SVG, PNG and CSV, and the scene as code", async ({ lab, page }) => {
  await lab.open("show=kernel,poly&deriv=1");
  const points = (await lab.results()).curves["kernel.density"].x.length;
  await lab.button("Density: axes, files and table").click();
  const svg = (await lab.download("SVG")).toString();
  const texts = await page.evaluate((svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map((text) => text.textContent.trim()), svg);
  expect(texts).toEqual(expect.arrayContaining(["Density", "Kernel", "Local polynomial", "Truth", "0.1"]));
  const png = PNG.sync.read(await lab.download("PNG"));
  expect([png.width, png.height, png.data[3]]).toEqual([2700, 1680, 255]);
  expect(png.data.filter((_, at) => at % 4 === 0 && COLOURS.blue.every((part, i) => png.data[at + i] === part)).length).toBeGreaterThan(5000);
  expect((await lab.download("Numbers as CSV")).toString().match(/^Kernel,/gm).length).toBe(points);

  await lab.open("lab=quantile&draws=100");
  for (const [name, expected] of [["Show the code", "quantreg::rq("], ["JAGS model", "made_up[i] ~ dpois"]]) {
    await lab.button("Share and export").click();
    await lab.button(name).click();
    await expect(page.locator("pre")).toContainText(expected);
    await page.keyboard.press("Escape");
  }
});
