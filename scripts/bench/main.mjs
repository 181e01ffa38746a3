// Times the release build in Chromium beside its peers, and prints the tables of docs/performance.md.
// Arguments pick sections: drags, phone, steps, logistic, pictures, pairs, whole, tables, matrices, sizes, visit.
import { cpus } from "node:os";
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "../site.mjs";
import { drags, phone } from "./drags.mjs";
import { matrices, sizes, tables, visit, whole } from "./scenes.mjs";
import { logistic, pairs, pictures, steps } from "./steps.mjs";

const [site, browser] = await Promise.all([serve(), chromium.launch(launchOptions)]);

/** @type {import("./measure.mjs").Open} */
async function open(link, use, { url = site.url, prepare = async () => {}, device = { viewport: { width: 1440, height: 900 } } } = {}) {
  const page = await browser.newPage({ ...device, serviceWorkers: "block" });
  await prepare(page);
  await page.goto(`${url}#${link}`);
  await page.waitForSelector(".status[data-state=done]", { state: "attached", timeout: 120_000 });
  return use(page).finally(() => page.close());
}

console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const [name, section] of Object.entries({ drags, phone, steps, logistic, pictures, pairs, whole, tables, matrices, sizes, visit })) {
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  const [header, ...rows] = await section(open);
  console.log(["", ...[header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`)].join("\n"));
}
await Promise.all([browser.close(), site.close()]);
