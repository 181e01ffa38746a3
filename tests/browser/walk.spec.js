// A seeded random walk through the real page. WALK_SEED and WALK_STEPS take it elsewhere, or further.
import { Lab, expect, test } from "./lab.js";

const STEPS = Number(process.env.WALK_STEPS ?? 120);
const SITES = "site,count,x,y\n" + Array.from({ length: 45 }, (_, i) => `${["north", "south", "east"][i % 3]},${i % 4},${(i * 7) % 11},${(i * i) % 13}`).join("\n");
const PASTES = [SITES, SITES, "yes\nno\nyes\nyes", "x,y\n1,2.5\n2.5,3\n4,9\n7,8\n9,15\n11,14", "1,234\n2,345\n7,125", "5 5 5 5", "north\nsouth", "0 0 0 1 0 0 1e9", "c(1e-12, 3e-12, 4e-12, 9e-12)"];

/** These lie too many clicks deep for chance to find. */
const FURTHER_SCENES = [
  "lab=density&pairs=banana",
  "lab=density&data=penguins&x=bill_length_mm&with=flipper_length_mm",
  "lab=density&show=poly&cutoff=0.5",
  "lab=inverse&problem=picture(2)",
  "lab=inverse&problem=blur&signal=steps&show=tv,cgls",
  "lab=laplace&model=bernoulli&terms=x&show=hmc",
  "lab=quantile&show=classical&classical.errors=nid",
];

const MCSE = "Monte Carlo error";
const OPENING = "lab=density&deriv=1&law=bimodal(3,0.6,0.4)&between=2,4";

function seeded() {
  let state = Number(process.env.WALK_SEED ?? 1);
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}

/** The address and all that stands in full ink, read in one instant, whether or not the work is done. */
function fullInk() {
  const inFullInk = (selector) => [...document.querySelectorAll(selector)].filter((element) => !element.closest(".stale, .provisional"));
  // The tables also give τ and the true parameters, which are settings and not results.
  const isResult = (cell) => !["τ", "Truth"].includes(cell.dataset.column) && cell.parentElement.firstChild.textContent !== "Truth";
  const isDone = document.querySelector(".status").dataset.state === "done";
  const isProvisional = Boolean(document.querySelector(".provisional"));
  return {
    link: location.hash.slice(1),
    isDone,
    cells: inFullInk(".numbers td.number").filter(isResult).map((cell) => ({ text: cell.textContent, column: cell.dataset.column })),
    notices: isProvisional ? [] : inFullInk(".notices .note p").map((notice) => notice.textContent),
    figures: inFullInk("figure").length,
    error: isDone ? document.querySelector(".alert .note p")?.textContent : undefined,
  };
}

/** Whether `text` is `value` to the digits that it shows. R-hat and sample sizes are rounded away from their limits. */
function shows({ text, column }, value) {
  const [mantissa, exponent = 0] = text.split("e");
  const lastDigit = 10 ** (Number(exponent) - (mantissa.split(".")[1]?.length ?? 0));
  // A Monte Carlo error has two digits, even where that takes zeros, as in 530000.
  if (column === MCSE && Number(text) === Number(value.toPrecision(2))) return true;
  return Math.abs(Number(text) - value) <= Math.max(lastDigit, 1e-3 * Math.abs(value));
}

async function expectTrueInk(lab) {
  await lab.page.evaluate(() => new Promise(requestAnimationFrame));
  const ink = await lab.page.evaluate(fullInk);
  const { values, notices, error } = await lab.run(ink.link || OPENING);
  if (ink.isDone) expect(ink.error, ink.link).toBe(error?.text);
  if (error) return expect(ink.figures + ink.cells.length, ink.link).toBe(0);
  expect(notices.map((notice) => notice.text), ink.link).toEqual(expect.arrayContaining(ink.notices));
  const numbers = ink.cells.map((cell) => ({ ...cell, text: cell.text.replaceAll("−", "-") })).filter(({ text }) => /^-?[\d.]+(e-?\d+)?$/.test(text));
  const strangers = numbers.filter((cell) => !Object.values(values).some((value) => value !== null && shows(cell, value)));
  expect(strangers, ink.link).toEqual([]);
}

test("a random walk shows in full ink only what is true of the address, with no console error and memory that levels off", async ({ lab, page, context }) => {
  test.setTimeout(60_000 + 1500 * STEPS);
  const { random, pick } = seeded();
  const click = (selector) => page.evaluate(([selector, share]) => {
    const found = document.querySelectorAll(selector);
    found[Math.floor(share * found.length)]?.click();
  }, [selector, random()]);
  // Not n, whose upper end would make the walk slow and the memory its own.
  const drag = async (selector) => {
    const target = pick(await page.locator(selector).all());
    // The move before may take it away at any moment.
    const box = await target?.scrollIntoViewIfNeeded({ timeout: 500 }).then(() => target.boundingBox({ timeout: 500 })).catch(() => null);
    if (!box) return;
    await page.mouse.move(box.x + random() * box.width, box.y + random() * box.height);
    await page.mouse.down();
    await page.mouse.move(box.x + random() * box.width, box.y + box.height / 2, { steps: 4 });
    await page.mouse.up();
  };
  // The menus hold the examples, the models and problems, and the columns to split and weight by.
  const choose = () => page.evaluate(([first, second]) => {
    const menus = document.querySelectorAll(".side select, .view select");
    const menu = menus[Math.floor(first * menus.length)];
    if (!menu) return;
    menu.selectedIndex = Math.floor(second * menu.length);
    menu.dispatchEvent(new Event("change", { bubbles: true }));
  }, [random(), random()]);
  const moves = [
    () => drag("input[type=range]:visible:not([id='set-n'])"),
    () => drag("input[type=range]:visible:not([id='set-n'])"),
    () => drag(".lead .plot"),
    () => click("nav button:not(:last-child)"),
    () => click(".compared .row > button"),
    () => click(".tabs button:not(:last-child)"),
    () => click(".tabs button:nth-last-child(2)"),
    () => click(".side .chips button, .segments button, .note button"),
    choose,
    choose,
    () => page.getByRole("button", { name: /^(Pin|New sample)$/ }).evaluateAll((found, share) => found[Math.floor(share * found.length)]?.click(), random()),
    () => click(".legend button, .side .check input"),
    () => click(".progress button"),
    () => page.evaluate((link) => (location.hash = link), pick(FURTHER_SCENES)),
    () => page.evaluate(() => location.hash && history.back()),
    () => page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, pick(PASTES)),
  ];

  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...parts) => {
      const instance = await instantiate(...parts);
      window.wasmMemory ??= instance.exports.memory;
      return instance;
    };
  });
  const devtools = await context.newCDPSession(page);
  const footprint = async () => {
    await page.evaluate(() => (location.hash = "lab=density"));
    await lab.settled();
    await devtools.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
    const worker = await page.workers()[0].evaluate(() => wasm_bindgen.initSync({}).memory.buffer.byteLength);
    return { nodes, jsEventListeners, worker, page: await page.evaluate(() => window.wasmMemory.buffer.byteLength) };
  };

  await lab.open();
  const [atFirst, visited] = [await footprint(), []];
  for (let step = 1; step <= STEPS; step++) {
    await pick(moves)();
    await expectTrueInk(lab);
    if (step % 10 !== 0) continue;
    await page.waitForTimeout(100);
    if (await lab.button("Run again").isVisible()) await lab.button("Run again").click();
    await lab.settled();
    const expected = await lab.run(lab.link() || OPENING);
    expect(await lab.results(), page.url()).toEqual(expected);
    if (!expected.error) await expect(page.locator(".stale, .provisional"), page.url()).toHaveCount(0);
    visited.push(new URL(page.url()).hash);
  }

  // Wasm memory only ever grows, to suit the largest scene so far. So a leak shows only on going over the same ground.
  const retrace = async () => {
    for (const link of visited.slice(-8)) {
      await page.evaluate((link) => (location.hash = link), link);
      await lab.settled();
    }
    return footprint();
  };
  const once = await retrace();
  await retrace();
  // The page's signals must let go of the controls of each lab that is left.
  await page.evaluate(async () => {
    for (let turn = 0; turn < 60; turn++) {
      location.hash = turn % 2 ? "lab=density" : "lab=inverse";
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }
  });
  const atLast = await footprint();
  for (const name of ["page", "worker"]) expect(atLast[name], name).toBeLessThan(1.25 * once[name]);
  for (const name of ["nodes", "jsEventListeners"]) expect(atLast[name], name).toBeLessThan(1.25 * atFirst[name]);
});

test("through a random walk in two tabs, each of two data sets keeps its own corrections", async ({ lab, context }) => {
  test.setTimeout(60_000 + 1500 * STEPS);
  const { pick } = seeded();
  const sets = [];
  await lab.open();
  for (const [text, cell, mend] of [
    ["x,y\n1.5,2\n2.5,3\n4,9\n77,8\n9,15\n11,14", "77", () => lab.button("Leave the row out").click()],
    ["x,y\n3.5,2\n2.5,4\n66,9\n7,8\n8,12\n12,11", "66", () => lab.page.keyboard.type("6\n")],
  ]) {
    await lab.paste(text);
    await lab.press("See and correct the whole table");
    await lab.page.getByRole("gridcell", { name: cell }).click();
    await expect(lab.page.locator("#sheet-current")).toHaveText(cell);
    const plain = lab.link();
    await mend();
    await expect.poll(() => lab.link()).not.toBe(plain);
    await lab.press("Close");
    sets.push({ id: lab.key("data.id"), plain, reading: [lab.key("skip"), lab.key("corrections")] });
  }
  // In fresh tabs, where Back cannot undo the corrections themselves.
  const tabs = [new Lab(await context.newPage(), lab.url), new Lab(await context.newPage(), lab.url)];
  for (const tab of tabs) {
    tab.page.on("pageerror", (error) => lab.faults.push(error.message));
    await tab.open(pick(sets).plain);
  }
  const choose = async (tab, { id, reading }) => {
    if (!(await tab.byId("kept").isVisible()) || tab.key("data.id") === id) return;
    await tab.byId("kept").selectOption(id);
    await expect.poll(() => [tab.key("data.id"), tab.key("skip"), tab.key("corrections")]).toEqual([id, ...reading]);
  };
  const visit = (tab, link) => tab.page.evaluate((link) => (location.hash = link), link);
  const moves = [
    (tab) => choose(tab, pick(sets)),
    (tab) => choose(tab, pick(sets)),
    (tab) => tab.button(pick(["Density", "Bayes", "Quantile regression"])).click(),
    (tab) => tab.button(pick(["Generate", "Your data", "Your data"])).click(),
    (tab) => tab.byId("compare").selectOption({ index: 1 }),
    (tab) => visit(tab, pick(sets).plain),
    (tab) => visit(tab, "lab=density&data=own&data.id=gone&skip=3"),
    (tab) => tab.page.evaluate(() => navigation.canGoBack && history.back()),
    (tab) => tab.page.reload(),
  ];
  for (let step = 0; step < STEPS / 2; step++) {
    const tab = pick(tabs);
    await tab.page.bringToFront();
    await pick(moves)(tab);
    await tab.settled();
    const places = (await tab.page.evaluate(() => localStorage["estimator-lab.places"])).split("\n").map((link) => new URLSearchParams(link));
    for (const { id, reading } of sets) {
      const own = places.filter((place) => place.get("data.id") === id).map((place) => String([place.get("skip"), place.get("corrections")]));
      expect([...new Set(own)], `step ${step}`).toEqual([String(reading)]);
    }
  }
});
