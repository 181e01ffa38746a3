// The sheet: the whole table, with what the reader made of it and the means to put that right.
import { expect, test } from "./lab.js";

const TABLE = "Survey\n\nsite,mass\na,1.5\nb,NA\nc,l2.5\nd,-999\ne,4\nf,7\ng,30\nTotal,55";
const OPEN = "See and correct the whole table";

test("marked cells are found and put right by keyboard alone, and the original stays", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(TABLE);
  await lab.button(OPEN).press("Enter");
  const current = page.locator("#sheet-current");
  await expect(current).toHaveText("Survey");
  for (const text of ["NA", "l2.5"]) {
    await lab.button("Next marked place").press("Enter");
    await expect(current).toHaveText(text);
  }
  await page.getByRole("grid").press("Enter");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("12.5\n");
  await expect(current).toHaveText("12.5");
  await page.keyboard.press("ArrowDown");
  await expect(current).toHaveText("-999");
  await lab.button("This means missing").press("Enter");
  await expect(current).toHaveAttribute("data-standing", "missing");
  await page.getByRole("grid").press("Control+End");
  await page.keyboard.press("ArrowUp");
  await expect(current).toHaveText("30");
  await lab.button("Leave the row out").press("Enter");
  await expect(page.locator("dialog .statistics dd").nth(1)).toHaveText("6.25");
  await page.keyboard.press("Escape");
  await expect(page.getByLabel("Your data as text")).toHaveValue(TABLE);
  await page.reload();
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).toBe(6.25);
});

test("the header, the ends and the name are set there", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("old,table\n1,2\n2019,2020\n3,4.5\n5,6.5\n7,9\n8,1");
  await lab.press(OPEN);
  for (const [text, tool] of [["2019", "Header row"], ["6.5", "First row"], ["9", "Last row"]]) {
    await page.getByRole("gridcell", { name: text, exact: true }).click();
    await expect(page.locator("#sheet-current")).toHaveText(text);
    await lab.press(tool);
  }
  await expect(page.locator("dialog .statistics dd").first()).toHaveText("2");
  await page.getByLabel("Name", { exact: true }).fill("Harvest");
  await page.keyboard.press("Enter");
  await lab.press("Close");
  await expect(lab.byId("set-x")).toHaveValue("2019");
  await expect(lab.byId("kept")).toHaveText("Harvest");
});

test("a long table is scrolled to its end with a dozen rows on the page", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(`x\n${Array.from({ length: 400_000 }, (_, row) => (row === 333_333 ? "NA" : `${row % 997}.5`)).join("\n")}`);
  await lab.press(OPEN);
  const lines = page.locator(".cells tbody th");
  await expect(lines).toHaveCount(12);
  await page.locator(".cells").evaluate((frame) => (frame.scrollTop = frame.scrollHeight));
  await expect(lines.last()).toHaveText("400001");
  await lab.press("Next marked place");
  await expect(page.locator("#sheet-current")).toHaveText("NA");
  await expect(page.locator("#sheet-current")).toBeInViewport();
  await expect(lines.first()).toHaveText("333335");
});

test("a column of codes is marked as a category, and the lab takes the next", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("region,income\n3,1.5\n1,2.5\n3,4\n1,9\n3,2");
  await lab.press(OPEN);
  await expect(page.locator(".cells th.chosen")).toHaveText("region");
  await lab.button("Column is a category").press("Enter");
  await expect(page.locator(".cells th.chosen")).toHaveText("income");
  await lab.press("Close");
  await lab.byId("set-by").selectOption("region");
  await lab.settled();
  expect((await lab.results()).values["data[3].mean"]).toBe(2.5);
});
