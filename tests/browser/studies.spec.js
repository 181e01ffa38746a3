import { readdirSync } from "node:fs";
import { COLOURS, expect, fixture, test } from "./lab.js";

test("Repeat builds a cloud, sweeps a setting, and has a link and a CSV", async ({ lab, page }) => {
  await lab.open("lab=density&law=normal(0,1)&study.reps=40");
  await lab.press("Repeat");
  expect((await lab.ink("cloud", COLOURS.blue)).count).toBeGreaterThan(500);
  await page.getByLabel("Vary", { exact: true }).selectOption("n");
  await lab.settled();
  expect(await lab.cell("Kernel", "Log–log slope")).toBeCloseTo(-0.8, 0.7);
  expect(await lab.run(page.url().split("#")[1])).toEqual(await lab.results());
  await lab.button("Share and export").click();
  expect((await lab.download("Study")).toString()).toMatch(/^n,estimator,measure,mean,se,replications\n\d+,kernel,ise,0\.0/);
});

test("a long study builds up, leaves the page usable, and stops with what it has", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lab=quantile&data=generated&study=true&study.reps=100000`);
  await expect(page.locator(".numbers table")).toContainText("±");
  await lab.prefer("Dark theme");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await lab.button("Stop").click();
  await expect(page.locator(".halted")).toContainText("of 100,000 replications");
  const done = Number(lab.key("study.reps"));
  expect(done).toBeLessThan(100_000);
  await expect(page.locator(".halted")).toContainText(`Stopped after ${done.toLocaleString("en")} of`);
  await expect(page.locator(".numbers h2").first()).toContainText(`over ${done.toLocaleString("en")} replications`);
  await expect(page.locator(".stale, .provisional")).toHaveCount(0);
  expect(await lab.results()).toEqual(await lab.run(lab.link()));
  await lab.button("Share and export").click();
  expect((await lab.download("Study")).toString()).toMatch(new RegExp(`^gibbs,b1.adjusted_coverage,.*,${done}$`, "m"));
  await page.keyboard.press("Escape");
  await lab.button("Run again").click();
  expect(lab.key("study.reps")).toBe("100000");
});

for (const id of readdirSync(fixture("../assets/lessons")).map((name) => name.replace(/^\d+-|\.json$/g, ""))) {
  test(`lesson: ${id}`, async ({ lab, page }) => {
    // The native tests check the lessons' numbers at full size.
    await page.route(/lessons-\w+\.json/, async (route) => {
      const lessons = await (await route.fetch()).text();
      await route.fulfill({ body: lessons.replaceAll(/study\.reps=\d+/g, "study.reps=6") });
    });
    await page.goto(`${lab.url}#lesson=all`);
    await page.locator(`a[href="#lesson=${id}"]`).click();
    for (let step = 1; ; step++) {
      await expect(page.locator(".steps")).toContainText(`${step} of`);
      await lab.settled();
      await expect(page.locator(".error, .stale")).toHaveCount(0);
      await expect(page.locator(".chosen .control").first()).toBeVisible();
      const painted = await page.locator(".lead canvas").first().evaluate((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((part, place, all) => part !== all[place % 4]));
      expect(painted).toBe(true);
      if (await lab.button("Next").isDisabled()) break;
      await lab.button("Next").click();
    }
    await lab.press("Open in the lab");
    await expect(page.getByRole("heading", { name: "Estimator", exact: true })).toBeVisible();
  });
}
