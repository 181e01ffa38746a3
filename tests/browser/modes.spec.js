// Presenting, embedding and lessons: their keys, their focus, and what they do without a network.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "../../scripts/site.mjs";
import { Lab, expect, test } from "./lab.js";

test("in Present the keys work after a menu or a number box, and notices show", async ({ lab, page }) => {
  await lab.open("lab=density&law=chisq(2)&mode=present");
  await expect(page.locator(".notices")).toContainText("below 0");
  await page.getByText("Choose", { exact: true }).click();
  await lab.byId("shown-figure").focus();
  await lab.byId("shown-figure").selectOption("sizer");
  await page.keyboard.press("n");
  await expect.poll(() => lab.key("seed")).not.toBe("1");
  await page.keyboard.press("PageUp");
  await expect.poll(() => lab.key("figure")).toBe("criterion:kernel");
  await page.getByText("Choose", { exact: true }).click();
  await lab.type("kernel.bw", "0.3");
  await page.keyboard.press("p");
  await expect(lab.button("Pin")).toHaveAttribute("aria-pressed", "true");
  await expect(lab.byId("set-kernel.bw-box")).toHaveValue("0.3");
});

test("leaving real full screen ends Present, and the focus returns to its button", async ({ lab, page }) => {
  await lab.open();
  await lab.press("Present");
  await expect(page.locator("main")).toBeFocused();
  await page.waitForFunction(() => document.fullscreenElement);
  await page.evaluate(() => document.exitFullscreen());
  await expect(lab.button("Present")).toBeFocused();
  expect(lab.key("mode")).toBeNull();
});

test("the focus stays in a lesson from its first step to its last", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lesson=all`);
  await page.locator('a[href="#lesson=tour"]').press("Enter");
  await expect(page.locator(".side h2").first()).toBeFocused();
  await lab.open("lesson=tour&step=4");
  await lab.button("Next").press("Enter");
  await expect(page.locator(".steps")).toContainText("5 of 5");
  await expect(lab.button("Next")).toBeFocused();
});

test("an embed adds nothing to the history of the page around it", async ({ lab, page }) => {
  await lab.open("lab=density&mode=embed");
  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  await lab.type("kernel.bw", "0.3");
  await lab.press("New sample");
  expect([await steps(), lab.key("kernel.bw")]).toEqual([before, "0.3"]);
});

test("the single file shares scene files, and no link to the disk", async ({ lab, page }) => {
  await new Lab(page, pathToFileURL(join(dist, "estimator-lab.html")).href).open();
  await lab.button("Share and export").click();
  await expect(page.getByRole("dialog")).toContainText("Send a scene file instead");
  await expect(page.locator("dialog textarea, .qr")).toHaveCount(0);
});

test("the app as one file is saved, or says why not", async ({ lab, page, context }) => {
  await lab.open();
  await lab.button("Share and export").click();
  expect((await lab.download("The app as one file")).toString()).toContain('"isSingleFile":true');
  await context.route("**/estimator-lab.html", (route) => route.abort());
  await lab.button("The app as one file").click();
  await expect(page.locator(".said")).toContainText("needs a connection");
  lab.faults.length = 0;
});

test("lessons that failed to load are tried again", async ({ lab, page }) => {
  await page.route(/lessons.*\.json$/, (route) => route.abort(), { times: 1 });
  await page.goto(`${lab.url}#lesson=all`);
  await lab.button("Try again").click();
  await expect(page.locator(".lessons .card").first()).toBeVisible();
  await expect(page.locator(".error")).toHaveCount(0);
  lab.faults.length = 0;
});

test("a link's language outlasts a lab switch, the lessons and a reload", async ({ lab, page }) => {
  await lab.open("lab=density&lang=zh");
  await page.locator("nav button").nth(2).click();
  await page.locator("nav button").last().click();
  await page.locator(".lessons a").first().click();
  await expect.poll(() => lab.key("step")).toBe("1");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
});
