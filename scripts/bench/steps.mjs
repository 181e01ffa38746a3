// Single computations beside their peers, on the same data. A peer that is not installed is skipped, and said to be.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../site.mjs";
import { figure, medians, ms } from "./measure.mjs";

function makeData() {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const x = Array.from({ length: 1e5 }, () => 10 * uniform());
  return {
    normal: Array.from({ length: 1e6 }, () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform())),
    x,
    y: x.map((x) => 1 + 2 * x - Math.log(uniform()) / 0.75 + Math.log(uniform()) / 0.25),
  };
}

/** The peers' figures by name, from scripts that print one `name value` a line. @param {Record<string, number[]>} data */
function outsidePeers(data, scripts = [["Rscript", "peers.R"], [process.env.PYTHON ?? "python3", "peers.py"]]) {
  const folder = mkdtempSync(join(tmpdir(), "estimator-lab-"));
  for (const [name, values] of Object.entries(data)) writeFileSync(join(folder, `${name}.txt`), values.join("\n"));
  const printed = scripts
    .map(([program, script]) => spawnSync(program, [join(import.meta.dirname, script), folder], { encoding: "utf8" }).stdout ?? "")
    .join("\n");
  rmSync(folder, { recursive: true });
  return new Map([...printed.matchAll(/^(\S+) ([\d.e+]+)\s*$/gm)].map(([, name, value]) => [name, Number(value)]));
}

/** @param {import("./measure.mjs").Page} page @param {string} json */
async function fastKde(page, json) {
  const modules = await serve(join(import.meta.dirname, "../../node_modules/fast-kde"));
  await page.goto(`${modules.url}package.json`);
  await page.evaluate(async ([url, json]) => Object.assign(globalThis, { data: JSON.parse(json), kde: await import(url) }), [`${modules.url}src/density1d.js`, json]);
  const once = () => {
    const { kde, data } = /** @type {any} */ (globalThis);
    const began = performance.now();
    kde.density1d(data.normal, { bandwidth: 0.1, bins: 512, extent: [-4, 4] }).grid();
    return [performance.now() - began];
  };
  return (await medians(() => page.evaluate(once)).finally(modules.close))[0];
}

/** Resolves to a function that gives the medians of a timer's results. @param {import("./measure.mjs").Page} page @param {string} json */
async function openTimers(page, json) {
  const timers = await serve(join(import.meta.dirname, "../../target/benchmark"));
  await page.goto(timers.url);
  await page.waitForFunction("globalThis.wasmBindings").finally(timers.close);
  await page.evaluate((json) => Object.assign(globalThis, { data: JSON.parse(json) }), json);
  /** @param {(round: number) => string} call */
  return (call) => medians(async (round) => page.evaluate(`[...[wasmBindings.${call(round)}].flatMap((result) => result.length ? [...result] : result)]`));
}

/** @type {import("./measure.mjs").Section} */
export async function steps(open) {
  const data = makeData();
  const [peers, json] = [outsidePeers(data), JSON.stringify(data)];
  /** @param {string} work @param {number} ours @param {string} peer @param {string} key */
  const row = (work, ours, peer = "", key = peer, isRate = false) => {
    const [theirs, show] = [peers.get(key), isRate ? figure : ms];
    if (theirs === undefined) return [work, show(ours), peer && `${peer}: not installed`, ""];
    return [work, show(ours), `${peer} ${show(theirs)}`, figure(isRate ? ours / theirs : theirs / ours)];
  };
  return open("lab=density", async (page) => {
    const time = await openTimers(page, json);
    const [first, exact, again] = await time(() => "time_kernel(data.normal, 0.1)");
    const rows = [];
    rows.push(row("`poly` with errors, n = 100,000, 100 points", (await time(() => "time_poly(data.normal.slice(0, 1e5), 0.5, 100)"))[0], "lpdensity", "lpdensity-fixed"));
    rows.push(row("`poly` with h by point, n = 2,000, 50 points", (await time(() => "time_poly(data.normal.slice(0, 2000), undefined, 50)"))[0], "lpdensity", "lpdensity-rule"));
    for (const [law, change] of [["Normal", "x"], ["Log-normal", "Math.exp(x)"]]) {
      const fit = (/** @type {number} */ n) => time(() => `time_spline(data.normal.slice(0, ${n}).map((x) => ${change}))`);
      const [automatic, refit] = await fit(1000);
      rows.push(row(`The automatic \`spline\`, ${law.toLowerCase()}, n = 1,000`, automatic, "logspline", `logspline-${law}`));
      rows.push(row("Each new smoothness", refit), row("The automatic fit at n = 1,000,000", (await fit(1e6))[0]));
    }
    rows.push(row("`classical`, n = 100,000", (await time(() => "time_classical(data.x, data.y)"))[0], "quantreg's pfn", "quantreg"));
    for (const n of [75, 2000]) {
      for (const sampler of ["gibbs", "metropolis"]) {
        const [taken, effective] = await time((round) => `time_quantile(data.x.slice(0, ${n}), data.y.slice(0, ${n}), ${sampler === "metropolis"}, 1000, 10000, ${round})`);
        const work = `\`${sampler}\`, effective draws a second, n = ${n.toLocaleString("en")}`;
        rows.push(row(work, (1000 * effective) / taken, "MCMCpack", `MCMCpack-${n}`, true));
        if (sampler === "gibbs") rows.push(row("The same", (1000 * effective) / taken, "JAGS", `JAGS-${n}`, true));
      }
    }
    rows.push(row("Quantile Gibbs, 40,000 iterations, n = 75", (await time(() => "time_quantile(data.x.slice(0, 75), data.y.slice(0, 75), false, 0, 40000, 1)"))[0]));
    for (const n of [100, 1e5]) rows.push(row(`Laplace Gibbs, 4 × 3,000, n = ${n.toLocaleString("en")}`, (await time(() => `time_laplace(data.normal.slice(0, ${n}))`))[0]));
    for (const n of [1e5, 1e6]) {
      await page.evaluate(`globalThis.text = "id,site,value\\n" + data.normal.slice(0, ${n}).map((x, i) => i + ",plot," + x.toFixed(5)).join("\\n"); 0`);
      rows.push(row(`Reading ${n.toLocaleString("en")} rows of 3 columns`, (await time(() => "time_reading(text)"))[0]));
    }
    peers.set("fast-kde", await fastKde(page, json));
    const kernel = [row("First kernel curve, n = 1,000,000", first, "fast-kde"), row("The same", first, "ks::kdde", "ks"), row("With the sorting and the tree that serve every h", exact, "ks::kdde", "ks"), row("Each new h", again)];
    return [["Work", "Estimator Lab", "Peer", "Times faster"], ...kernel, ...rows];
  });
}

/** @type {import("./measure.mjs").Section} */
export async function logistic(open) {
  const { normal, x: allX } = makeData();
  const rows = [["Logistic regression, effective draws a second", "`hmc`", "`MCMClogit`", "Times faster"]];
  for (const n of [100, 1000, 10_000]) {
    const x = allX.slice(0, n);
    const y = x.map((x, row) => Number(0.3 * x - 1 + normal[row] > 0));
    const theirs = outsidePeers({ x, y }, [["Rscript", "logistic.R"]]).get("MCMClogit");
    const table = `x,y\n${x.map((x, row) => `${x},${y[row]}`).join("\n")}`;
    const rate = async (/** @type {string[]} */ [link, table]) => {
      const began = performance.now();
      const { values } = await /** @type {any} */ (globalThis).estimatorLab.run(link, table);
      return [(1000 * Math.min(values["hmc.b0.ess_bulk"], values["hmc.b1.ess_bulk"])) / (performance.now() - began)];
    };
    const link = "lab=laplace&data=own&model=bernoulli&x=y&terms=x&show=hmc&chains=1&draws=10000";
    const [ours] = await open("lab=laplace", (page) => medians((round) => page.evaluate(rate, [`${link}&seed=${round}`, table])));
    rows.push([`n = ${n.toLocaleString("en")}`, figure(ours), ...(theirs ? [figure(theirs), figure(ours / theirs)] : ["not installed", ""])]);
  }
  return rows;
}

/** New noise leaves nothing remembered but the sharp picture. @type {import("./measure.mjs").Section} */
export async function pictures(open) {
  const theirs = outsidePeers({}, [[process.env.PYTHON ?? "python3", "pictures.py"]]).get("richardson_lucy");
  const rows = [["A picture of 256 × 256 pixels", "Time", "30 steps of `richardson_lucy`", "Times faster"]];
  const timed = async (/** @type {string} */ link) => {
    const began = performance.now();
    await /** @type {any} */ (globalThis).estimatorLab.run(link);
    return [performance.now() - began];
  };
  const afresh = ["tsvd", "tikhonov", "cgls", "tv"].map((method) => [`Blurred with new noise, tuned and restored by \`${method}\``, method, "seed=1"]);
  for (const [name, method, varied] of [...afresh, ["Restored by `tv` at a new λ", "tv", "tv.lambda=0.03"]]) {
    const link = `lab=inverse&problem=picture(2)&show=${method}`;
    const [ours] = await open(link, (page) => medians((round) => page.evaluate(timed, `${link}&${varied}${round}`)));
    rows.push([name, ms(ours), ...(theirs ? [ms(theirs), figure(theirs / ours)] : ["not installed", ""])]);
  }
  return rows;
}

/** @type {import("./measure.mjs").Section} */
export async function pairs(open) {
  const x = makeData().normal;
  const y = x.map((own, row) => 0.6 * own + 0.8 * x[(row + 7919) % x.length]);
  const ks = outsidePeers({ x: x.slice(0, 20_000), y: y.slice(0, 20_000) }, [["Rscript", "pairs.R"]]);
  const json = JSON.stringify({ x, y });
  const row = (/** @type {string} */ work, /** @type {number} */ ours, /** @type {string} */ peer, theirs = NaN) =>
    theirs ? [work, ms(ours), `${peer} ${ms(theirs)}`, figure(theirs / ours)] : [work, ms(ours), `${peer}: not installed`, ""];
  return open("lab=density", async (page) => {
    const modules = await serve(join(import.meta.dirname, "../../node_modules/fast-kde"));
    // Its painter needs a bundler, and is not timed.
    await page.route("**/heatmap.js", (route) => route.fulfill({ contentType: "text/javascript", body: "export let heatmap;" }));
    await page.goto(`${modules.url}package.json`);
    await page.evaluate(async ([url, json]) => Object.assign(globalThis, { data: JSON.parse(json), kde: await import(url) }), [`${modules.url}src/density2d.js`, json]);
    const once = () => {
      const { kde, data } = /** @type {any} */ (globalThis);
      const began = performance.now();
      const options = { x: (/** @type {number} */ own) => own, y: (/** @type {number} */ _, /** @type {number} */ row) => data.y[row] };
      kde.density2d(data.x, { ...options, bandwidth: [0.1, 0.1], bins: [256, 256], extent: [[-4, 4], [-4, 4]] }).grid();
      return [performance.now() - began];
    };
    const [theirs] = await medians(() => page.evaluate(once)).finally(modules.close);
    const time = await openTimers(page, json);
    const [first, again] = await time(() => "time_surface(data.x, data.y, 0.1)");
    const rows = [["Two variables", "Estimator Lab", "Peer", "Times faster"], row("First surface, n = 1,000,000", first, "fast-kde", theirs), ["Each new kernel", ms(again), "", ""]];
    for (const n of [300, 20_000]) {
      const [ours] = await time(() => `time_plugin_matrix(data.x.slice(0, ${n}), data.y.slice(0, ${n}))`);
      rows.push(row(`The plug-in matrix, n = ${n.toLocaleString("en")}`, ours, "ks::Hpi", ks.get(String(n))));
    }
    return rows;
  });
}
