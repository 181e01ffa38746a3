// Corrections stay with their data set, their row and their column, and the sheet is edited as a spreadsheet is.
import { Lab, expect, test } from "./lab.js";

const OPEN = "See and correct the whole table";
const A = "mass\n1.5\n2.5\n4\n50\n8";
const B = "mass\n10.5\n200\n30\n39.5";
const SURVEY = "site,age,score\nnorth,31,99\nnrth,99,71\nsouth,45,60\nsouth,52,99\nnorth,28,80\nnorth,34,71";

const values = async (lab) => (await lab.results()).values;
const expectMean = (lab, mean) => expect.poll(async () => (await values(lab))["data.mean"]).toBeCloseTo(mean, 6);

async function goTo(lab, text) {
  await lab.page.getByRole("gridcell", { name: text, exact: true }).first().click();
  await expect(lab.page.locator("#sheet-current")).toHaveText(text);
}

/** Types over a cell, or presses a tool on it. */
async function correct(lab, text, { typed, tool }) {
  await lab.page.bringToFront();
  await lab.press(OPEN);
  await goTo(lab, text);
  const link = lab.link();
  await (tool ? lab.press(tool) : lab.page.keyboard.type(`${typed}\n`));
  await expect.poll(() => lab.link()).not.toBe(link);
  await lab.press("Close");
}

async function choose(lab, id, value) {
  await lab.byId(id).selectOption(value);
  await lab.settled();
}

async function pasteForReal(lab, text) {
  await lab.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await lab.page.keyboard.press("Control+v");
  await lab.settled();
}

for (const reloads of [false, true]) {
  test(`a data set neither loses its corrections nor gains those of a deleted one${reloads ? ", after a reload" : ""}`, async ({ lab, page }) => {
    await lab.open();
    await lab.paste(B);
    await correct(lab, "200", { typed: "20" });
    const b = lab.key("data.id");
    await lab.paste(A);
    await correct(lab, "50", { tool: "Leave the row out" });
    page.once("dialog", (dialog) => dialog.accept());
    await lab.press("Delete these data from this browser");
    await page.goBack();
    if (reloads) await page.reload();
    await lab.settled();
    await choose(lab, "kept", b);
    await expectMean(lab, 25);
    await lab.press("Bayes");
    await expectMean(lab, 25);
  });
}

test("a second tab erases no correction, its own add up with the first's, and Back undoes one", async ({ lab, page, context }) => {
  await lab.open();
  await lab.paste(B);
  const second = new Lab(await context.newPage(), lab.url);
  await second.open(lab.link());
  await correct(lab, "200", { typed: "20" });
  await second.page.bringToFront();
  await second.show("Kernel");
  await correct(second, "39.5", { typed: "59.5" });
  await correct(lab, "30", { typed: "31" });
  await page.goBack();
  await lab.press("Generate");
  await lab.press("Your data");
  await expect(lab.byId("kept")).toBeVisible();
  await expectMean(lab, 30);
});

test("corrections follow their rows when lines are added, and the user is told of one that cannot", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(A);
  await correct(lab, "50", { tool: "Leave the row out" });
  await correct(lab, "8", { typed: "12" });
  const area = page.locator("textarea");
  await area.fill(A.replace("mass", "mass\n10"));
  await lab.press("Use this text");
  await expectMean(lab, 6);
  await area.press("Control+End");
  await pasteForReal(lab, "5\n14");
  await expectMean(lab, 7);
  await expect(lab.byId("kept").locator("option")).toHaveCount(1);
  await area.fill((await area.inputValue()).replace("\n8\n", "\n"));
  await lab.press("Use this text");
  await expect(page.locator(".toast")).toContainText("Rows 7 of the earlier text");
  await area.press("Control+a");
  await pasteForReal(lab, "1\n2\n6");
  await pasteForReal(lab, "4\n5\n9");
  await expectMean(lab, 6);
});

test("a missing code is about one column", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(SURVEY);
  await lab.press(OPEN);
  await page.getByRole("row", { name: /nrth/ }).getByRole("gridcell", { name: "99" }).click();
  await expect(page.getByLabel("Row 3, age")).toHaveValue("99");
  await lab.press("This means missing");
  await lab.press("Close");
  await expectMean(lab, 38);
  await choose(lab, "set-x", "score");
  await expectMean(lab, 80);
});

test("in the sheet typing edits, Esc cancels, a paste fills cells, and all of it can be undone", async ({ lab, page }) => {
  const cells = page.locator(".cells tbody td");
  await lab.open();
  await lab.paste(A);
  await lab.press(OPEN);
  await goTo(lab, "1.5");
  await page.keyboard.type("777");
  await page.keyboard.press("Escape");
  await expect(lab.byId("sheet-cell")).toHaveValue("1.5");
  await page.keyboard.type("6\n7\n");
  await expect(cells).toHaveText(["mass", "6", "7", "4", "50", "8"]);
  await pasteForReal(lab, "11\r\n12\r\n");
  await expect(cells).toHaveText(["mass", "6", "7", "11", "12", "8"]);
  await pasteForReal(lab, "1\n2\n3\n4");
  await expect(page.getByRole("dialog")).toContainText("past the end");
  await page.keyboard.press("Control+z");
  await lab.press("Undo");
  await expect(cells).toHaveText(["mass", "6", "2.5", "4", "50", "8"]);
  await page.keyboard.press("Control+y");
  await lab.press("Close");
  await expectMean(lab, 15);
});

test("mending a header or a level keeps the column, the filter and the split, in every lab", async ({ lab }) => {
  await lab.open("lab=quantile&show=classical");
  await lab.paste(SURVEY);
  await lab.press("Density");
  await lab.open(`${lab.link()}&missing=none&show=kernel&kernel.bw=3&by=site&where=site:north|nrth|south`);
  await correct(lab, "nrth", { typed: "north" });
  await correct(lab, "site", { typed: "place" });
  await correct(lab, "age", { typed: "id" });
  expect(await values(lab)).toMatchObject({ "data[north].mean": 48, "data[south].n": 2, "kernel[north].bw": 3 });
  await lab.press("Quantile regression");
  expect([lab.key("by"), lab.key("where"), (await values(lab))["data.n"]]).toEqual(["place", "place:north|south", 6]);
});

test("the pins of a link without data show after the paste", async ({ lab }) => {
  await lab.open();
  await lab.paste(A);
  const link = `${lab.link()}&show=kernel&kernel.bw=9&pin.1=name%3Dnarrow%26kernel.bw%3D1`;
  lab.page.once("dialog", (dialog) => dialog.accept());
  await lab.press("Delete these data from this browser");
  await lab.open(link);
  await lab.paste(A);
  await expect(lab.figure("density")).toContainText("narrow");
});
