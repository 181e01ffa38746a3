import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { dist, serve } from "../../scripts/site.mjs";
import { COLOURS, Lab, expect, fixture, test } from "./lab.js";

const singleFile = pathToFileURL(join(dist, "estimator-lab.html")).href;

/** Everything that loads later: the file reader, the lessons, the Chinese, and the pool of workers. */
async function useEverything(lab) {
  await lab.openFile(fixture("cases/data/workbook.xlsx"));
  expect((await lab.ink("density", COLOURS.blue)).count).toBeGreaterThan(500);
  await lab.open("lesson=tour&step=3&lang=zh");
  await expect(lab.page.locator(".question")).toContainText("许多样本");
  await expect(lab.figure("cloud")).toContainText("核估计");
}

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });
  const stored = (page) => page.evaluate(() => caches.keys());

  test("it works with the server gone after one visit, and takes up a new release whole", async ({ page, context }, { outputDir }) => {
    cpSync(dist, outputDir, { recursive: true });
    const site = await serve(outputDir);
    const lab = new Lab(page, site.url);
    await lab.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const version = (await stored(page))[0].split(" ").at(-1);

    const release = (name) => writeFileSync(join(outputDir, name), readFileSync(join(outputDir, name), "utf8").replace(version, "newer").replace("<title>", "<title>Newer "));
    const update = () => page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (installing && !["activated", "redundant"].includes(installing.state)) await new Promise((done) => setTimeout(done, 50));
    });
    // Half a deployment must not replace what is stored.
    release("service-worker.js");
    await update();
    expect(await stored(page)).toHaveLength(1);
    release("index.html");
    await update();
    expect(await stored(page)).toHaveLength(2);

    await site.close();
    await context.setOffline(true);
    await lab.open();
    await expect(page).toHaveTitle("Newer Estimator Lab");
    await useEverything(lab);
  });
});

test("the single file runs from disk with no network", async ({ lab, context }) => {
  await context.setOffline(true);
  const local = new Lab(lab.page, singleFile);
  await local.open();
  await useEverything(local);
});

test("the policy stops the page and its workers from reaching another origin", async ({ lab, page }) => {
  const other = await serve();
  await lab.open();
  const attempt = (url) => fetch(url, { mode: "no-cors" }).then(() => "reached", () => "blocked");
  expect(await Promise.all([page, page.workers()[0]].map((scope) => scope.evaluate(attempt, other.url)))).toEqual(["blocked", "blocked"]);
  expect(await page.evaluate(attempt, lab.url)).toBe("reached");
  expect(lab.faults.splice(0).join()).toContain("Content Security Policy");
  await other.close();
});

test("Firefox draws every lab, from the site and from the single file", async ({ site }) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    for (const address of [...["density", "inverse", "laplace", "quantile"].map((id) => `${site.url}#lab=${id}`), singleFile]) {
      const [page, errors] = [await browser.newPage(), []];
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(address);
      const isDrawn = () => {
        const canvas = document.querySelector(".status[data-state=done]") && document.querySelector(".lead canvas");
        return Boolean(canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((part) => part > 0));
      };
      await expect.poll(() => page.evaluate(isDrawn)).toBe(true);
      expect(await page.evaluate(async () => (await estimatorLab.run("", new TextEncoder().encode("1 2 6"))).values["data.mean"])).toBe(3);
      expect(errors).toEqual([]);
      await page.close();
    }
  } finally {
    await browser.close();
  }
});
