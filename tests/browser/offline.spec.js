import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { dist, serve } from "../../scripts/site.mjs";
import { COLOURS, Lab, expect, fixture, test } from "./lab.js";

const singleFile = pathToFileURL(join(dist, "estimator-lab.html")).href;

/** Everything that loads later: the file reader, the lessons, the Chinese, and the pool of workers. */
async function useEverything(lab) {
  await lab.openFile(fixture("cases/data/workbook.xlsx"));
  expect((await lab.ink("density", COLOURS.violet)).count).toBeGreaterThan(500);
  await lab.open("lesson=tour&step=3&lang=zh");
  await expect(lab.page.locator(".question")).toContainText("许多样本");
  await expect(lab.figure("cloud")).toContainText("核估计");
}

/** Opens a site, and waits until its release is stored. */
async function firstVisit(page, site) {
  const lab = new Lab(page, site.url);
  await lab.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return lab;
}

/** Turns a copy of the site into a release with another title and another wasm, and gives that file's name. */
function publishNewer(folder) {
  const oldName = readdirSync(folder).find((name) => /^app-.*\.wasm$/.test(name));
  const emptyCustomSection = Buffer.from([0, 1, 0]);
  const wasm = Buffer.concat([readFileSync(join(folder, oldName)), emptyCustomSection]);
  const newName = `app-${createHash("sha256").update(wasm).digest("hex").slice(0, 12)}.wasm`;
  rmSync(join(folder, oldName));
  writeFileSync(join(folder, newName), wasm);
  for (const name of ["index.html", "service-worker.js"]) {
    const text = readFileSync(join(folder, name), "utf8");
    writeFileSync(join(folder, name), text.replace(/"version":"\w+"/, '"version":"newer"').replace(oldName, newName).replace("<title>", "<title>Newer "));
  }
  return newName;
}

/** The ways in which a file fails to arrive. */
const MISHAPS = {
  "is missing": (response) => response.writeHead(404).end(),
  "is answered with a page": (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Not found</p>"),
  "is cut off": (response) => response.writeHead(200, { "content-length": 1000 }).write("\0asm", () => response.destroy()),
  "never comes": () => {},
};

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });
  const stored = (page) => page.evaluate(() => caches.keys());

  test("it works with the server gone after one visit, and takes up a new release whole", async ({ page, context }, { outputDir }) => {
    cpSync(dist, outputDir, { recursive: true });
    const site = await serve(outputDir);
    const lab = await firstVisit(page, site);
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

  test("a returning user follows the site to its new address, with their link", async ({ page, site }) => {
    let hasMoved = false;
    const oldSite = await serve(dist, (request, response, proceed) => (hasMoved ? response.writeHead(301, { location: site.url + request.url.slice(1) }).end() : proceed()));
    const lab = await firstVisit(page, oldSite);

    hasMoved = true;
    await lab.open("lab=laplace");
    expect(page.url().split("#")[0]).toBe(site.url);
    expect(lab.key("lab")).toBe("laplace");
    await oldSite.close();
  });

  for (const [mishap, answer] of Object.entries(MISHAPS)) {
    test(`the stored release runs while the new one's wasm ${mishap}, and then gives way`, async ({ page }, { outputDir }) => {
      cpSync(dist, outputDir, { recursive: true });
      let brokenFile;
      const failed = [];
      const site = await serve(outputDir, (request, response, proceed) => {
        if (request.url !== `/${brokenFile}`) return proceed();
        failed.push(response);
        answer(response);
      });
      const lab = await firstVisit(page, site);

      brokenFile = publishNewer(outputDir);
      await lab.open();
      await expect(page).toHaveTitle("Estimator Lab");
      expect((await lab.ink("density", COLOURS.blue)).count).toBeGreaterThan(500);
      await expect.poll(() => failed.length).toBeGreaterThan(0);
      expect(await stored(page)).toHaveLength(1);

      brokenFile = undefined;
      for (const response of failed) response.destroy();
      // On a busy machine, the first visit may not wait for the whole release.
      await expect(async () => {
        await lab.open();
        expect(await page.title()).toBe("Newer Estimator Lab");
      }).toPass();
      await site.close();
    });
  }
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
        return Boolean(canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((part, place, all) => part !== all[place % 4]));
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
