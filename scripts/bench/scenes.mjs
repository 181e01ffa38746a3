// Whole scenes, as a user waits for them.
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist, serve } from "../site.mjs";
import { figure, medians, ms } from "./measure.mjs";

/** @typedef {import("./measure.mjs").Page} Page */

/** The tables to pass. Each is a header, and a row as a function of its number and of three uniform draws. */
const TABLES = {
  sites: ["id,site,value", "`${i},p${i % 5},${Math.sin(i).toFixed(5)}`"],
  line: ["x,y", "`${(10 * u).toFixed(4)},${(1 + 20 * u + (1 + u) * Math.log(v / w)).toFixed(4)}`"],
  counts: ["x,y", "`${(10 * u).toFixed(4)},${Math.floor(-3 * Math.log(v))}`"],
  levels: ["x,site,y", "`${(10 * u).toFixed(4)},p${i % 59},${(20 * u + (i % 59) % 7 - Math.log(v)).toFixed(4)}`"],
  pairs: ["x,y", "`${Math.log(u / v).toFixed(4)},${(Math.log(u / w) + 4 * (i % 2)).toFixed(4)}`"],
  yesOrNo: ["x,y", "`${(10 * u).toFixed(4)},${Number(v < u)}`"],
  mixed: ["x,z,site,y", "`${(10 * u).toFixed(4)},${v.toFixed(4)},p${i % 5},${(Math.sin(6 * u) + v + (i % 5) - Math.log(w)).toFixed(4)}`"],
};

/** Code that leaves a square of about so many grey values in `text`. @param {number} pixels */
function pictureCode(pixels) {
  const line = `Array.from({ length: ${Math.round(Math.sqrt(pixels))} }`;
  return `globalThis.text = ${line}, (_, y) => ${line}, (_, x) => Math.round(120 + 60 * Math.tanh(9 * Math.sin(x / 17) * Math.sin(y / 23)) + 4 * Math.sin(x * x + y * y * y))).join()).join("\\n"); 0`;
}

/** Code that leaves a table in `text`. @param {number} rows @param {keyof typeof TABLES} kind */
function tableCode(rows, kind) {
  const [header, row] = TABLES[kind];
  const draws = "[u, v, w] = [0, 0, 0].map(() => (state = (state * 48271) % 2147483647) / 2147483647)";
  return `{ let state = 1; globalThis.text = "${header}\\n" + Array.from({ length: ${rows} }, (_, i) => { const ${draws}; return ${row}; }).join("\\n"); 0 }`;
}

/** @typedef {keyof typeof TABLES | "picture"} Kind */

/** @param {Page} page @param {string} link @param {number} size of the data to pass, if any @param {Kind} kind */
async function timeRun(page, link, size = 0, kind = "sites") {
  await page.evaluate(!size ? "globalThis.text = undefined" : kind === "picture" ? pictureCode(size) : tableCode(size, kind));
  return page.evaluate(async (link) => {
    const began = performance.now();
    const { error } = await estimatorLab.run(link, /** @type {any} */ (globalThis).text);
    if (error) throw new Error(error.text);
    return performance.now() - began;
  }, link);
}

/** From pressing Stop until the app has answered another request. @param {Page} page @param {string} link */
function timeStop(page, link) {
  return page.evaluate(async (link) => {
    await new Promise((loaded) => setTimeout(loaded, 2000));
    location.hash = link;
    await new Promise((running) => setTimeout(running, 500));
    const began = performance.now();
    /** @type {HTMLElement} */ (document.querySelector(".status[data-state=working] .progress button")).click();
    await estimatorLab.run("lab=density&n=10&kernel.bw=1");
    return [performance.now() - began];
  }, link);
}

/** @type {import("./measure.mjs").Section} */
export async function whole(open) {
  const widening =
    "lab=laplace&show=linear,exact&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)&study=true&study.truth=prior&study.reps=50" +
    "&study.sweep=sigma.prior.2&study.values=0.6:0.05:10&study.pool=true&study.by=n&study.levels=10,20,50,100";
  const scenes = [
    ["The widening-prior study: 4 sizes × 189 priors × 50 replications", widening],
    ["Laplace scene with diagnostics, 4 × 3,000, n = 100", "lab=laplace&n=100&draws=2000&warmup=1000"],
    ["Quantile scene with diagnostics, 4 × 10,000, n = 75", "lab=quantile&data=generated&show=gibbs&draws=9000&warmup=1000"],
  ];
  const rows = [["Scene", "Time"]];
  for (const [name, link] of scenes) rows.push([name, ms((await open("lab=density", (page) => medians(async () => [await timeRun(page, link)], 5)))[0])]);
  const stopped = [
    ["Stop, during a `bugs` fit at n = 100,000", "lab=quantile&data=generated&n=100000&show=bugs"],
    ["Stop, during the SVD of 700 cells", "lab=inverse&problem=integral&cells=700"],
  ];
  for (const [name, link] of stopped) rows.push([name, ms((await medians(() => open("lab=density", (page) => timeStop(page, link)), 3))[0])]);
  return rows;
}

/** From the text to the results, each in a fresh page. @type {import("./measure.mjs").Section} */
export async function tables(open) {
  /** @type {[string, string, keyof typeof TABLES, number[]][]} */
  const scenes = [
    ["The default scene", "", "line", [1e4, 1e5, 1e6]],
    ["With `metropolis` for `gibbs`", "show=metropolis,classical", "line", [1e6]],
    ["A fan of 5", "tau=0.1,0.25,0.5,0.75,0.9", "line", [2000, 1e5]],
    ["A spline, a line and 5 levels", "y=y&x=spline(x,5),z,site", "mixed", [1e4, 1e5]],
    ["A line and 59 levels, the most coefficients", "y=y&x=x,site", "levels", [3000, 30_000]],
    ["Counts, a seventh of them on the line", "", "counts", [1e4, 1e5]],
  ];
  const rows = [["Quantile regression on a pasted table", "Rows", "Time"]];
  for (const [name, link, kind, sizes] of scenes) {
    for (const size of sizes) {
      const [time] = await medians(() => open("lab=density", async (page) => [await timeRun(page, `lab=quantile&${link}`, size, kind)]), 3);
      rows.push([size === sizes[0] ? name : "", size.toLocaleString("en"), ms(time)]);
    }
  }
  return rows;
}

/** Each run has a setting that no earlier one had. @type {import("./measure.mjs").Section} */
export async function matrices(open) {
  const blur = "lab=inverse&problem=blur&cells=200";
  /** @type {[string, number, (round: number) => string][]} */
  const changes = [
    ["Another k, 200 cells", 99, (round) => `${blur}&tsvd.k=${round + 1}`],
    ["Another λ, 200 cells", 99, (round) => `${blur}&show=tikhonov&tikhonov.lambda=${(round + 1) / 100}`],
    ["Other noise, 200 cells", 99, (round) => `${blur}&noise.level=${(round + 1) / 1000}`],
    ["Another width of blur, 100 cells", 9, (round) => `lab=inverse&problem=blur(${0.02 + round / 1000})`],
    ["Another size of the integral, about 700 cells", 3, (round) => `lab=inverse&problem=integral&cells=${700 - round}`],
  ];
  const rows = [["Inverse problem", "Time"]];
  for (const [name, rounds, link] of changes) {
    rows.push([name, ms((await open("lab=density", (page) => medians(async (round) => [await timeRun(page, link(round))], rounds)))[0])]);
  }
  return rows;
}

/** Each in a fresh page, so that nothing is cached. @type {import("./measure.mjs").Section} */
export async function sizes(open) {
  /** @type {[string, number, (size: number) => [string, number?, Kind?]][]} */
  const scenes = [
    ["Density: all three, first derivative, n", 1e5, (n) => [`lab=density&show=kernel,poly,binned&deriv=1&n=${n}`]],
    ["Density: spline and histogram, log-normal, n", 1e5, (n) => [`lab=density&show=spline,histogram&law=lognormal(0,1)&n=${n}`]],
    ["Density: two variables, rows", 1e5, (rows) => ["lab=density&x=x&with=y", rows, "pairs"]],
    ["Density: a cutoff, n", 1e5, (n) => [`lab=density&show=poly&cutoff=0.5&n=${n}`]],
    ["Inverse: a picture by `tsvd` and `tv`, pixels", 25_600, (pixels) => ["lab=inverse&problem=picture(2)&show=tsvd,tv", pixels, "picture"]],
    ["Inverse: `tv` and `cgls` on steps, cells", 70, (cells) => [`lab=inverse&problem=blur&signal=steps&show=tv,cgls&cells=${cells}`]],
    ["Inverse: a blur, cells", 70, (cells) => [`lab=inverse&problem=blur&cells=${cells}`]],
    ["Inverse: all five, cells", 200, (cells) => [`lab=inverse&show=tsvd,plain,tikhonov,bregman,kernel&cells=${cells}`]],
    ["Laplace: defaults, n", 1e4, (n) => [`lab=laplace&n=${n}`]],
    ["Poisson: exact, gibbs and walk, n", 1e4, (n) => [`lab=laplace&model=poisson&show=exact,gibbs,walk&n=${n}`]],
    ["Logistic regression by `hmc`, rows", 1000, (rows) => ["lab=laplace&model=bernoulli&x=y&terms=x&show=hmc", rows, "yesOrNo"]],
    ["Quantile: `nid` errors, rows", 1e4, (rows) => ["lab=quantile&show=classical&classical.errors=nid", rows, "line"]],
    ["Quantile: `rank` intervals, rows", 1000, (rows) => ["lab=quantile&show=classical&classical.errors=rank", rows, "line"]],
    ["Quantile: an automatic spline and 3 quantiles, rows", 1000, (rows) => ["lab=quantile&y=y&x=spline(x),site&tau=0.25,0.5,0.75", rows, "mixed"]],
    ["Quantile: defaults, n", 235, (n) => [`lab=quantile&data=generated&n=${n}`]],
    ["Study: kernel, replications", 200, (reps) => [`lab=density&study=true&study.reps=${reps}`]],
    ["Pasted table of 3 columns, rows", 1e5, (rows) => ["lab=inverse", rows]],
    ["The same in 5 groups", 1e5, (rows) => ["lab=inverse&by=site", rows]],
  ];
  const rows = [["Scene", "Size", "Time", "Worker memory", "At ten times the size", "Worker memory"]];
  for (const [name, size, scene] of scenes) {
    /** @param {number} size */
    const measure = (size) =>
      medians(() => open("lab=density", async (page) => [await timeRun(page, ...scene(size)), Number(await page.workers()[0].evaluate("wasm_bindgen.initSync({}).memory.buffer.byteLength"))]), 3);
    const cells = [await measure(size), await measure(10 * size)].flatMap(([time, bytes]) => [ms(time), `${figure(bytes / 1e6)} MB`]);
    rows.push([name, size.toLocaleString("en"), ...cells]);
  }
  return rows;
}

/** @type {import("./measure.mjs").Section} */
export async function visit(open) {
  const folder = mkdtempSync(join(tmpdir(), "estimator-lab-"));
  for (const name of readdirSync(dist)) writeFileSync(join(folder, `${name}.gz`), gzipSync(readFileSync(join(dist, name)), { level: 9 }));
  const site = await serve(folder);
  /** @param {Page} page */
  async function throttle(page) {
    const speed = 10e6 / 8;
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.emulateNetworkConditions", { offline: false, latency: 20, downloadThroughput: speed, uploadThroughput: speed });
    await page.addInitScript(() => {
      const stroke = CanvasRenderingContext2D.prototype.stroke;
      CanvasRenderingContext2D.prototype.stroke = function () {
        requestAnimationFrame(() => performance.mark("figure"));
        CanvasRenderingContext2D.prototype.stroke = stroke;
      };
    });
  }
  const read = () => {
    const loads = /** @type {PerformanceResourceTiming[]} */ (["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type)));
    const { startTime } = performance.getEntriesByName("figure")[0];
    return [startTime, loads.filter((load) => load.startTime < startTime).reduce((sum, load) => sum + load.encodedBodySize, 0)];
  };
  const rows = [["First visit, up to the first figure", "Gzipped", "At 10 Mbit/s"]];
  for (const lab of ["density", "inverse", "laplace", "quantile"]) {
    const [time, bytes] = await medians(() => open(`lab=${lab}`, (page) => page.evaluate(read), { url: site.url, prepare: throttle }), 3);
    rows.push([`\`#lab=${lab}\``, `${Math.round(bytes / 1000)} KB`, ms(time)]);
  }
  await site.close();
  rmSync(folder, { recursive: true });
  return rows;
}
