import { readFileSync } from "node:fs";
import { expect, fixture, test } from "./lab.js";

test("an ambiguous column asks, and the answer goes into the link", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("mass\n1,234\n2,345\n7,125\n3,750");
  await expect(page.locator(".alert")).toContainText("can be read in two ways");
  await lab.press("Read as 1.234");
  expect([(await lab.results()).values["data.mean"], lab.key("decimal")]).toEqual([3.6135, "comma"]);
});

test("a bad cell is named, one click leaves it out, and the page says what was used", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("id\t<b>mass</b>\n1\t1.5\n2\t12.5.1\n3\tNA\n4\t4\n5\t9\n6\t2");
  await expect(page.locator(".alert")).toContainText("Row 3 of column <b>mass</b> holds “12.5.1”");
  await lab.press("Leave out such rows (1 in all: 3)");
  await expect(page.locator(".preview")).toContainText("4 of 6 rows used");
  await expect(lab.byId("set-x")).toHaveValue("<b>mass</b>");
  await expect(page.locator(".side .notices")).toContainText("1 row is left out for a missing value");
});

test("the file reader loads only when a file is opened, and reads workbooks and old encodings", async ({ lab, page }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await lab.open();
  await lab.paste("1 2 4 8");
  expect(requested.filter((url) => url.includes("reader"))).toEqual([]);
  await lab.openFile(fixture("cases/data/workbook.xlsx"));
  expect((await lab.results()).values["data.mean"]).toBeCloseTo(531.003, 6);
  await lab.openFile(fixture("cases/data/gbk.csv"));
  await expect(lab.byId("set-x")).toHaveValue("上证指数每日收盘价格变化");
  expect((await lab.run("x=größe", [...readFileSync(fixture("cases/data/utf-16.txt"))])).values["data.n"]).toBe(8);
});

test("a workbook opens in each format, and asks about its hidden rows", async ({ lab }) => {
  await lab.open();
  for (const ending of ["xlsx", "xls", "ods"]) {
    const bytes = [...readFileSync(fixture(`fixtures/formats.${ending}`))];
    expect((await lab.run("", bytes)).error.code).toBe("ambiguous-format");
    expect((await lab.run("hidden-rows=false", bytes)).values["data.mean"]).toBe(3.8125);
  }
});

test("a workbook offers its sheets", async ({ lab, page }) => {
  await lab.open();
  await lab.openFile(fixture("fixtures/two-sheets.xlsx"));
  await page.getByLabel("Sheet").selectOption("Autumn");
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).toBe(20);
});

test("a dropped file is opened", async ({ lab, page }) => {
  await lab.open();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a;b\nx;1,5\ny;2,25\nz;6"], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).toBe(3.25);
});

test("data past a limit are refused by name, and the earlier data stay", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("1 2 6");
  await lab.paste(`${Array(521).fill("1.5").join(",")}\n`.repeat(4));
  await expect(page.locator(".side .error")).toContainText("520 columns");
  expect((await lab.results()).values["data.mean"]).toBe(3);
});

test("points can be added, dragged, typed, deleted and undone", async ({ lab, page }) => {
  await lab.open("lab=density");
  await lab.paste("x\n0\n1\n2\n10");
  await lab.pressTool("Edit points");
  const summary = async () => (await lab.results()).values;
  await lab.drag(lab.plot("density"), [0.55, 0.5], [0.8, 0.5]);
  const added = await summary();
  expect(added["data.n"]).toBe(5);
  expect(added["data.mean"] * 5 - 13).toBeGreaterThan(7);
  await page.getByLabel("x", { exact: true }).fill("37");
  await page.keyboard.press("Enter");
  await lab.settled();
  expect((await summary())["data.mean"]).toBe(10);
  await lab.press("Delete");
  expect((await summary())["data.mean"]).toBe(3.25);
  await lab.press("Undo");
  expect((await summary())["data.mean"]).toBe(10);
});

test("data kept by version 1 open, and can be deleted", async ({ lab, page }) => {
  await lab.open("lab=density");
  await page.evaluate(async (file) => {
    const opening = indexedDB.open("estimator-lab");
    await new Promise((done) => (opening.onsuccess = done));
    const transaction = opening.result.transaction(["names", "files"], "readwrite");
    transaction.objectStore("names").put({ id: "0123", name: "old.csv", saved: 1 });
    transaction.objectStore("files").put(file, "0123");
    await new Promise((done) => (transaction.oncomplete = done));
  }, readFileSync(fixture("fixtures/scene-v1.json"), "utf8"));
  await lab.open("data=own&data.id=0123&decimal=comma");
  expect((await lab.results()).values["data.mean"]).toBe(2.75);
  page.once("dialog", (dialog) => dialog.accept());
  await lab.press("Delete these data from this browser");
  await lab.open("data=own&data.id=0123");
  await expect(page.locator(".alert")).toContainText("not in this browser");
});

test("a doubtful code and a doubtful total are asked about, and the answers can be seen and taken back", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("day,temp\na,14.1\nb,-999\nc,9.1\nd,25.3\ne,11.5");
  await expect(page.locator(".alert")).toContainText("in these rows: 3");
  await lab.press("Missing: leave them out (1)");
  expect((await lab.results()).values["data.mean"]).toBeCloseTo(15, 9);
  await expect(page.locator("[data-key='missing.columns']")).toContainText("temp");
  await lab.paste("days\n1\n2\n3\n4\n5\n15");
  await lab.press("Data: use them");
  expect((await lab.results()).values["data.n"]).toBe(6);
  await (await lab.control("skip")).fill("2, 3");
  await page.keyboard.press("Enter");
  await lab.settled();
  expect((await lab.results()).values["data.n"]).toBe(4);
});

test("in an English browser, Windows' pound sign is one", async ({ lab }) => {
  await lab.open();
  await lab.openFile(fixture("cases/data/pounds.csv"));
  expect((await lab.results()).values["data.mean"]).toBe(17250);
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN" });

  test("a two-character header in GBK is read", async ({ lab }) => {
    await lab.open("lang=en");
    const buffer = Buffer.concat([Buffer.from("b3c9bca8", "hex"), Buffer.from("\n170\n165\n181\n")]);
    await lab.openFile({ name: "marks.csv", mimeType: "text/csv", buffer });
    await expect(lab.byId("set-x")).toHaveValue("成绩");
  });
});

test("rows are filtered by levels and a range, by keyboard too, and the statistics follow", async ({ lab, page }) => {
  await lab.open("lab=density&data=penguins&x=body_mass_g");
  const shown = page.locator(".statistics dd");
  await expect(shown).toHaveText(["342", "4202", "802", "4050", "2700", "3550", "4750", "6300"]);
  await (await lab.control("where")).selectOption("species");
  await page.getByRole("checkbox", { name: "Adelie" }).press("Space");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(shown.first()).toHaveText("123");
  await lab.byId("set-where").selectOption("body_mass_g");
  await page.getByLabel("at least").fill("9000");
  await page.keyboard.press("Enter");
  await expect(page.locator(".alert")).toContainText("0 rows meet the conditions");
  await page.getByLabel("at least").fill("6000");
  await page.keyboard.press("Enter");
  await expect(shown.first()).toHaveText("4");
  expect((await lab.run(lab.link())).values["data.n"]).toBe(4);
  await lab.press("Remove the condition on body_mass_g");
  await expect(page.locator(".side .notices")).toContainText("123 of 342 rows remain");
  await expect(lab.byId("set-where")).toBeFocused();
});

test("an R workspace opens with a choice of its objects, and a damaged file of R, Stata or SPSS is refused", async ({ lab }) => {
  await lab.open();
  await lab.openFile(fixture("fixtures/frames.rda"));
  await expect(lab.byId("sheet").locator("option")).toHaveText(["heights", "d"]);
  expect((await lab.results()).values["data.n"]).toBe(3);
  for (const [name, known] of [["frame.rds", 4], ["frame.dta", 4], ["frame.sav", 3]]) {
    const bytes = [...readFileSync(fixture(`fixtures/${name}`))];
    expect((await lab.run("show=kernel&x=mass", bytes)).values["data.n"]).toBe(known);
    expect((await lab.run("show=kernel", bytes.slice(0, 200))).error.code).toBe("unreadable-file");
  }
});

test("a file that states a huge length is refused, since the reader's memory is capped", async ({ lab }) => {
  await lab.open();
  const bytes = readFileSync(fixture("fixtures/frame.dta"));
  const lengthOfLabels = bytes.lastIndexOf("site") - 4;
  bytes.writeUInt32LE(1_500_000_000, lengthOfLabels);
  const { error } = await lab.run("show=kernel", [...bytes]);
  // Without the cap, the parser would fill that much memory and then report the end of the file in its own words.
  expect(error.text).toMatch(/^The file could not be read/);
  expect((await lab.run("show=kernel", [...Buffer.from("1 2 4")])).values["data.n"]).toBe(3);
});

test("samples side by side are stacked with one press, and a weight is used once its kind is said", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("control,treated\n21.5,24\n19,27.5\n23,22\n25,");
  await lab.press("Compare them as groups");
  expect((await lab.results()).values["data[treated].mean"]).toBe(24.5);
  await lab.paste("income,w\n12.5,400\n31,1200\n18,800\n24,400");
  await page.locator(".source summary", { hasText: "More" }).first().click();
  await lab.byId("set-weight").selectOption("w");
  expect(lab.key("weight") ?? "").toBe("");
  await page.locator(".note").getByRole("button", { name: /survey/i }).click();
  await lab.settled();
  expect((await lab.results()).values["data.n"]).toBe(4);
});
