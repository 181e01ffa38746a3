import { COLOURS, expect, expectNoViolations, test } from "./lab.js";

for (const colorScheme of ["light", "dark"]) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("axe finds nothing in any lab, with every fold open", async ({ lab, page }) => {
      await lab.open();
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      for (const name of ["Density", "Inverse problem", "Bayes", "Quantile regression"]) {
        await lab.press(name);
        await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
        await page.locator(".estimators h2 button").click();
        await expectNoViolations(page);
      }
    });

    test("nor in errors, dialogs, studies, lessons or a presentation", async ({ lab, page }) => {
      await lab.open("lab=density");
      await lab.paste("x\n1\noops\n3\n4\nNA");
      await expectNoViolations(page);
      await lab.press("See and correct the whole table");
      await expect(page.getByRole("gridcell", { name: "oops" })).toBeVisible();
      await expectNoViolations(page);
      await lab.press("Close");
      await lab.press("Leave out such rows (1 in all: 3)");
      await lab.pressTool("Edit points");
      await expectNoViolations(page);
      for (const name of ["Share and export", "Language and theme", "Density: axes, files and table"]) {
        await lab.press(name);
        await expectNoViolations(page);
        await page.keyboard.press("Escape");
      }
      for (const link of ["lab=inverse&study=true&study.reps=10", "lesson=tsvd&step=2", "lesson=tour&mode=present"]) {
        await lab.open(link);
        await expectNoViolations(page);
      }
      await page.goto(`${lab.url}#lesson=all`);
      await expect(page.locator(".lessons li")).not.toHaveCount(0);
      await expectNoViolations(page);
    });
  });
}

test("the keyboard reaches a slider, moves it, and reads a figure out", async ({ lab, page }) => {
  await lab.open("lab=inverse&tsvd.k=2");
  const slider = lab.byId("set-tsvd.k");
  for (let presses = 0; presses < 100 && !(await slider.evaluate((input) => input === document.activeElement)); presses++) await page.keyboard.press("Tab");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await lab.settled();
  expect(lab.key("tsvd.k")).toBe("4");
  await expect(lab.figure("spectrum").locator("[aria-live=polite]").last()).toContainText("k = 4 is at 4");
  await lab.plot("density").focus();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".read-out")).toContainText("Truncated SVD");
  await lab.button("Density: axes, files and table").press("Enter");
  await expect(page.getByRole("dialog").getByRole("row", { name: /Truncated SVD/ })).toHaveCount(25);
});

test("reduced motion turns transitions off", async ({ lab, page }) => {
  await lab.open();
  const duration = () => page.locator("canvas").first().evaluate((canvas) => getComputedStyle(canvas).transitionDuration);
  expect(await duration()).not.toBe("0s");
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await duration()).toBe("0s");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a touch that the system cancels ends the drag", async ({ lab, page, context }) => {
    await lab.open();
    const slider = lab.byId("set-kernel.bw");
    const [{ x, y, width, height }, input] = [await slider.boundingBox(), await context.newCDPSession(page)];
    const start = Number(await slider.inputValue()) / 1000;
    for (const [type, share] of [["touchStart", start], ["touchMove", start - 0.1], ["touchMove", start - 0.3], ["touchCancel"]]) {
      await input.send("Input.dispatchTouchEvent", { type, touchPoints: share ? [{ x: x + share * width, y: y + height / 2 }] : [] });
    }
    await expect.poll(() => new URLSearchParams(lab.link()).get("kernel.bw")).toBe(await lab.byId("set-kernel.bw-box").inputValue());
  });

  test("a finger moves a slider with the main figure in view, and nothing overflows", async ({ lab, page, context }) => {
    await lab.open();
    const slider = lab.byId("set-kernel.bw");
    await slider.evaluate((input) => input.scrollIntoView({ block: "end" }));
    await expect(lab.plot("density")).toBeInViewport({ ratio: 1 });
    const [{ x, y, width, height }, input] = [await slider.boundingBox(), await context.newCDPSession(page)];
    const start = Number(await slider.inputValue()) / 1000;
    for (const [type, share] of [["touchStart", start], ["touchMove", start - 0.1], ["touchMove", start - 0.3], ["touchEnd"]]) {
      await input.send("Input.dispatchTouchEvent", { type, touchPoints: share ? [{ x: x + share * width, y: y + height / 2 }] : [] });
    }
    await lab.settled();
    expect(await lab.cell("Kernel", "Peaks")).toBeGreaterThan(3);
    for (const name of ["Inverse problem", "Bayes", "Quantile regression", "Density"]) {
      await lab.press(name);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
    await page.evaluate(() => scrollTo(0, 0));
    await expectNoViolations(page);
  });
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN" });

  test("controls, notices and figures are in Chinese, until the user switches", async ({ lab, page }) => {
    await lab.open("lab=density&law=chisq(2)");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
    await expect(page.locator(".lead .notices")).toContainText("数据中没有负值");
    await expect(lab.figure("density")).toContainText("核估计");
    await page.locator(".estimators h2 button").click();
    await expect(page.locator(".estimators math mfrac").first()).toBeVisible();
    await lab.prefer("English");
    await page.reload();
    await lab.settled();
    await expect(page.locator(".lead .notices")).toContainText("No value is negative");
    expect((await lab.ink("density", COLOURS.blue)).count).toBeGreaterThan(500);
  });
});
