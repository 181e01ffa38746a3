// From an input event to the frame that shows its figure, over a drag of one event a frame.
import { medians, ms, quantile } from "./measure.mjs";

const NINE = "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9";
const DRAGS = [
  ["Density, kernel, n = 1,000,000", "lab=density&n=1000000&deriv=1", "kernel.bw", 0.2, 0.7],
  ["Density, both with pointwise intervals, n = 10,000", "lab=density&n=10000&deriv=1&show=kernel,poly&poly.band=pointwise", "poly.bw", 0.3, 0.7],
  ["Density, spline, n = 1,000", "lab=density&n=1000&show=spline", "spline.smooth", 0.2, 0.8],
  ["Density, 3 groups", "lab=density&data=penguins&by=species&show=kernel", "kernel.bw", 0.2, 0.7],
  ["Density, histogram, n = 1,000", "lab=density&n=1000&show=histogram", "histogram.width", 0.2, 0.7],
  ["Density, the kernel of 1,000,000 pairs", "lab=density&pairs=clusters&n=1000000", "joint.size", 0.3, 0.8],
  ["Inverse, 3 groups", "lab=inverse&data=penguins&by=species", "tsvd.k", 0.3, 0.8],
  ["Inverse, k at 2,000 cells", "lab=inverse&cells=2000&show=tsvd,plain&noise=0.001", "tsvd.k", 0.5, 0.8],
  ["Inverse, k of a blur at 200 cells", "lab=inverse&problem=blur&cells=200", "tsvd.k", 0.3, 0.8],
  ["Inverse, the blur's width at 100 cells", "lab=inverse&problem=blur", "problem.1", 0.2, 0.8],
  ["Inverse, k of a picture, 256 × 256", "lab=inverse&problem=picture(2)", "tsvd.k", 0.3, 0.95],
  ["Inverse, a picture's blur", "lab=inverse&problem=picture(2)", "problem.1", 0.2, 0.8],
  ["Inverse, a picture's total variation", "lab=inverse&problem=picture(2)&show=tv", "tv.lambda", 0.2, 0.8],
  ["Inverse, total variation at 100 cells", "lab=inverse&problem=blur&signal=steps&show=tv", "tv.lambda", 0.2, 0.8],
  ["Inverse, CGLS on a picture", "lab=inverse&problem=picture(2)&show=cgls", "cgls.steps", 0.3, 0.95],
  ["Bayes, Poisson, observations used", "lab=laplace&model=poisson&data=randhie", "first", 0.1, 0.9],
  ["Bayes, Laplace, n = 1,000", "lab=laplace&n=1000&mu.prior=normal(0,0.05)", "mu.prior.2", 0.1, 0.9],
  ["Bayes, the walk's step", "lab=laplace&show=exact,walk", "walk.step", 0.2, 0.8],
  ["Bayes, 3 groups", "lab=laplace&model=normal&data=penguins&by=species&mu.prior=normal(200,10)", "mu.prior.2", 0.2, 0.8],
  ["Bayes, a slope's prior, logistic, n = 1,000", "lab=laplace&model=bernoulli&terms=x&n=1000&slope.prior=normal(0,1)", "slope.prior.2", 0.2, 0.8],
  ["Quantile, 3 groups", "lab=quantile&data=penguins&by=species", "tau", 0.1, 0.9],
  ["Quantile, n = 235", "lab=quantile", "tau", 0.1, 0.9],
  ["Quantile, size of 9 splines, n = 500", `lab=quantile&data=generated&n=500&curve=growth&errors=hetero&x=spline(x,5)&tau=${NINE}`, "x-size-x", 0.05, 0.6],
];

/** Each lab's main slider, on the scene that the lab opens on. */
const OPENING_DRAGS = [
  ["Density", "lab=density&deriv=1&law=bimodal(3,0.6,0.4)&between=2,4", "kernel.bw", 0.2, 0.7],
  ["Inverse problem", "lab=inverse&problem=blur(0.1)", "tsvd.k", 0.3, 0.8],
  ["Bayes", "lab=laplace&show=exact,linear,gibbs&model=normal&law=normal(1,1)&mu.prior=normal(-0.2,0.5)&sigma.prior=invgamma(6,5)", "mu.prior.2", 0.2, 0.8],
  ["Quantile regression", "lab=quantile&data=engel&show=gibbs&tau=0.1,0.25,0.5,0.75,0.9", "tau", 0.1, 0.9],
];

/** Runs in the page. @param {{ id: string, from: number, to: number }} drag */
async function dragInPage({ id, from, to }) {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById(id));
  const main = document.querySelector(".lead canvas");
  /** When each request for a new scene left, and when its main figure was drawn and then shown. */
  const pictures = /** @type {{ asked: number, drawn: number, shown: number }[]} */ ([]);
  const [inputs, longTasks] = /** @type {number[][]} */ ([[], []]);
  let [asked, answering] = [0, 0];

  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (/** @type {Uint8Array} */ request, /** @type {any} */ transfer) {
    // A request for a further step is a few bytes; one for a new scene holds its link.
    if (request.length > 12) asked = performance.now();
    const [began, receive] = [asked, this.onmessage];
    this.onmessage = (reply) => {
      [answering, this.onmessage] = [began, receive];
      receive?.call(this, reply);
    };
    post.call(this, request, transfer);
  };
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (/** @type {[number, number, number, number]} */ ...area) {
    clear.apply(this, area);
    if (this.canvas !== main) return;
    const picture = { asked: answering, drawn: 0, shown: 0 };
    queueMicrotask(() => (picture.drawn = performance.now()));
    requestAnimationFrame(() => pictures.push({ ...picture, shown: performance.now() }));
  };
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((entry) => entry.duration))).observe({ type: "longtask" });

  const [EVENTS, TURN] = [300, 60];
  await new Promise(requestAnimationFrame);
  for (let event = 0; event < EVENTS; event++) {
    const [time, earlier] = [performance.now(), slider.ariaValueText];
    slider.value = String(1000 * (from + (to - from) * Math.abs(((event / TURN + 1) % 2) - 1)));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    // A count stays the same over several events, and those ask for no picture.
    if (slider.ariaValueText !== earlier) inputs.push(time);
  }
  await new Promise((rested) => setTimeout(rested, 100));
  const answers = inputs.map((time) => ({ time, picture: pictures.find((picture) => picture.asked >= time) }));
  const delays = (/** @type {"drawn" | "shown"} */ moment) => answers.map(({ time, picture }) => (picture?.[moment] ?? Infinity) - time);
  return { drawn: delays("drawn"), shown: delays("shown"), longest: Math.max(0, ...longTasks) };
}

/**
 * @param {string} title @param {(string | number)[][]} all
 * @param {(link: string, use: (page: import("./measure.mjs").Page) => ReturnType<typeof dragInPage>) => ReturnType<typeof dragInPage>} open
 */
async function timeDrags(title, all, open) {
  const rows = [[title, "Drawn, median", "Drawn, 95%", "Frames to the screen, 95%", "Longest task over 50 ms"]];
  for (const [name, link, key, from, to] of /** @type {[string, string, string, number, number][]} */ (all)) {
    let longest = 0;
    const [middle, late, frames] = await medians(async () => {
      const drag = await open(link, (page) => page.evaluate(dragInPage, { id: `set-${key}`, from, to }));
      longest = Math.max(longest, drag.longest);
      return [quantile(drag.drawn, 0.5), quantile(drag.drawn, 0.95), quantile(drag.shown, 0.95) / (1000 / 60)];
    }, 3);
    rows.push([name, ms(middle), ms(late), frames.toFixed(1), longest ? ms(longest) : "none"]);
  }
  return rows;
}

/** @type {import("./measure.mjs").Section} */
export const drags = (open) => timeDrags("Drag", DRAGS, open);

/** @type {import("./measure.mjs").Section} */
export function phone(open) {
  /** @param {import("./measure.mjs").Page} page */
  async function slowDown(page) {
    // The rest of the app loads in the first seconds, and is not timed here.
    await page.waitForTimeout(2500);
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
    return page;
  }
  const device = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true };
  return timeDrags("Main slider on a slow phone", OPENING_DRAGS, (link, use) => open(link, (page) => slowDown(page).then(use), { device }));
}
