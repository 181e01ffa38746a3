// The user's data, and the settings and answers that go with them, are neither lost nor put to another use.
import { Lab, expect, test } from "./lab.js";

const TABLE = "width,weight\n10.5,51\n11.25,53.5\n12,49\n9.75,58\n13,55.5";
const mean = async (lab) => (await lab.results()).values["data.mean"];

async function choose(lab, id, value) {
  await lab.byId(id).selectOption(value);
  await lab.settled();
}

for (const [way, text] of [["as it was", TABLE], ["with tabs", TABLE.replaceAll(",", "\t")]]) {
  test(`a scene shared without its data keeps its column and priors when the table is pasted ${way}`, async ({ lab, browser }) => {
    await lab.open("lab=laplace&show=exact");
    await lab.paste(TABLE);
    await choose(lab, "set-x", "weight");
    await lab.press("Use informative priors");
    const recipient = new Lab(await browser.newPage(), lab.url);
    await recipient.open(lab.link());
    await recipient.paste(text);
    expect((await recipient.results()).values).toEqual((await lab.results()).values);
    await recipient.open(lab.link().replace(/data\.id=\w+/, "data.id=gone"));
    await recipient.paste("other\n1\n2\n6");
    await expect(recipient.page.locator(".toast")).toContainText("lack the columns");
    expect(await mean(recipient)).toBe(3);
    await recipient.page.close();
  });
}

test("a link that names no data does not show the latest ones", async ({ lab, page }) => {
  await lab.open();
  await lab.paste(TABLE);
  await lab.open("v=1&lab=density&data=own&show=kernel");
  await expect(page.locator(".alert")).toContainText("Paste some");
  await expect(page.locator("figure")).toHaveCount(0);
});

test("deleting a data set leaves every lab working, and another tab's list follows", async ({ lab, page, context }) => {
  const other = new Lab(await context.newPage(), lab.url);
  await other.open();
  await other.button("Your data").click();
  await page.bringToFront();
  await lab.open();
  await lab.paste(TABLE);
  await expect(other.byId("kept")).toContainText("width,weight");
  for (const name of ["Bayes", "Quantile regression", "Density"]) await lab.press(name);
  page.once("dialog", (dialog) => dialog.accept());
  await lab.press("Delete these data from this browser");
  await expect(other.byId("kept")).toHaveCount(0);
  for (const name of ["Bayes", "Quantile regression"]) {
    await lab.press(name);
    await expect(page.locator(".lead figure").first()).toBeVisible();
    await expect(page.locator(".error, .stale")).toHaveCount(0);
  }
  expect(await page.evaluate(() => localStorage["estimator-lab.places"])).toBe("");
});

test("an answer stays with its column, also over a visit to other data and a reload", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("income;height\n1,250;1.725\n2,500;1.650\n3,750;1.810");
  await page.locator(".alert button").first().click();
  await lab.settled();
  expect(await mean(lab)).toBe(2.5);
  await choose(lab, "set-x", "height");
  expect(await mean(lab)).toBeCloseTo(1.728, 3);
  await lab.press("Examples");
  await lab.open(lab.link());
  await lab.press("Generate");
  await lab.press("Your data");
  await expect(lab.byId("set-x")).toHaveValue("height");
  await choose(lab, "set-x", "income");
  expect(await mean(lab)).toBe(2.5);
});

test("each sheet keeps its own answers, and its name may end in a space", async ({ lab, page }) => {
  const sheets = [{ name: "First", text: "a\n1\n2\nsix\n6" }, { name: "Second ", text: "a\n10\n20\nsixty\n60" }];
  const file = { "estimator-lab-scene": 1, link: "lab=density", data: { sheets } };
  await lab.open();
  await lab.openFile({ name: "book.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(file)) });
  await page.locator(".alert button").first().click();
  await lab.settled();
  await choose(lab, "sheet", { index: 1 });
  await expect(page.locator(".alert")).toContainText("sixty");
  await choose(lab, "sheet", "First");
  expect(await mean(lab)).toBe(3);
});

test("correcting a typo keeps the column and the bandwidth, and leaves one data set", async ({ lab, page }) => {
  await lab.open("lab=density");
  await lab.paste(TABLE.replace("58", "580"));
  await choose(lab, "set-x", "weight");
  await lab.show("Kernel");
  await lab.type("kernel.bw", "2");
  await page.locator("textarea").fill(TABLE);
  await lab.press("Use this text");
  expect((await lab.results()).values).toMatchObject({ "data.mean": 53.4, "kernel.bw": 2 });
  const corrected = lab.link();
  await page.goBack();
  await lab.press("See and correct the whole table");
  await page.getByLabel("Name", { exact: true }).fill("With the typo");
  await page.keyboard.press("Enter");
  await expect(lab.byId("kept")).toContainText("With the typo");
  await lab.open(corrected);
  await expect(lab.byId("kept").locator("option")).toHaveCount(1);
  page.once("dialog", (dialog) => dialog.accept());
  await lab.press("Delete these data from this browser");
  const stored = () => new Promise((done) => (indexedDB.open("estimator-lab").onsuccess = ({ target }) => {
    target.result.transaction("files").objectStore("files").count().onsuccess = (event) => done(event.target.result);
  }));
  await expect.poll(() => page.evaluate(stored)).toBe(0);
});

test("ticking a predictor keeps the priors, and a new sample drops the edits", async ({ lab, page }) => {
  await lab.open("lab=quantile&data=stackloss&beta.prior=normal(0,5)&draws=200");
  await page.getByRole("checkbox", { name: "acidconc" }).uncheck();
  await lab.settled();
  expect([lab.key("x"), lab.key("beta.prior")]).toEqual(["airflow,watertemp", "normal(0,5)"]);
  await lab.open("lab=density&n=20&edits=move(3,9)");
  await lab.press("New sample");
  expect(lab.key("edits")).toBeNull();
});
