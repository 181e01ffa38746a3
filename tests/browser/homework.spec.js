// A student's answers are their own, and come back to the lecturer whole.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/site.mjs";
import { expect, expectNoViolations, fixture, stranger, test } from "./lab.js";

const [LINK, LESSON, HANDED_IN] = ["lesson-v1.link", "lesson-v1.json", "handed-in-v1.json"].map((name) => readFileSync(fixture(`fixtures/${name}`), "utf8").trim());
const file = (name, text) => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });
const answerBox = (page) => page.getByRole("textbox", { name: "Your answer" });

async function sign(lab, name) {
  await lab.page.getByRole("textbox", { name: "Your name" }).fill(name);
  await lab.page.keyboard.press("Enter");
}

async function answerFirstStep(lab, name) {
  await lab.open(LINK);
  await sign(lab, name);
  await lab.settled();
  const mean = (await lab.results()).values["data.mean"];
  await answerBox(lab.page).fill(mean.toFixed(2));
  await lab.press("Check");
  await expect(lab.page.locator(".ask")).toContainText("Right.");
  return mean;
}

test("answers typed in a course page's frame are handed in from there", async ({ site }) => {
  const frame = `<iframe src="${site.url}#${LINK}&mode=embed" width="900" height="820"></iframe>`;
  const course = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(frame));
  await new Promise((listening) => course.listen(0, "127.0.0.1", listening));
  // Playwright's own list of features would turn the partitioning of storage off.
  const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, "--disable-features=", "--enable-features=ThirdPartyStoragePartitioning"] });
  try {
    const page = await browser.newPage();
    await page.goto(`http://localhost:${course.address().port}/`);
    const inner = page.frameLocator("iframe");
    await inner.getByRole("textbox", { name: "Your name" }).fill("Ann Lee");
    await page.keyboard.press("Enter");
    await answerBox(inner).fill("170");
    await inner.getByRole("button", { name: "My answers" }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), inner.getByRole("button", { name: "Save a file to hand in" }).click()]);
    expect(JSON.parse(readFileSync(await download.path())).student).toMatchObject({ name: "Ann Lee", answers: { 1: { text: "170" } } });
    await inner.getByRole("button", { name: "Back to the lesson" }).click();
    await expect(inner.locator("main.embedded")).toBeVisible();
  } finally {
    await browser.close();
    course.close();
  }
});

test("the address of a received lesson works in another browser, at the same step", async ({ lab, page, browser }) => {
  await lab.open();
  await lab.openFile(file("lesson.json", LESSON));
  await lab.press("Next");
  await lab.press("Back");
  await page.reload();
  await lab.settled();
  const other = await stranger(browser, lab);
  await other.open(lab.link());
  expect([other.key("lesson"), (await other.results()).values["data.n"]]).toEqual([lab.key("lesson"), 40]);
});

test("a completed name keeps its verdicts, and a second student has answers of their own", async ({ lab, page }) => {
  const mean = await answerFirstStep(lab, "Ann");
  await expect(lab.button("Use all of them")).toHaveCount(0);
  await sign(lab, "Ann Lee");
  await expect(page.locator(".ask")).toContainText("Right.");
  await sign(lab, "Bo Chen");
  await expect(answerBox(page)).toHaveValue("");
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).not.toBe(mean);
  await answerBox(page).fill("1");
  await sign(lab, "ann lee");
  await expect(page.locator(".ask")).toContainText("Right.");
});

test("a slider set by eye is kept on Next, no rule sets it, and the first try counts", async ({ lab, page }) => {
  await lab.open("lesson=tour");
  await expect(page.locator(".chosen .chips, .chosen .marks i")).toHaveCount(0);
  await lab.type("kernel.bw", "plugin");
  await lab.press("How near am I?");
  await expect(page.locator(".ask")).toContainText("Set it yourself");
  await lab.type("kernel.bw", "0.9");
  await lab.press("Next");
  await lab.press("Back");
  expect(lab.key("kernel.bw")).toBe("0.9");
  await lab.press("How near am I?");
  await lab.press("Show the best");
  await lab.press("How near am I?");
  await expect(page.locator(".ask")).toContainText("Your first try, 0.9,");
  await lab.button("My answers").click();
  await expect(page.locator(".hand-in .card").first()).toContainText("At 0.9 the error is");
});

test("a changed lesson keeps the answers to its questions", async ({ lab, page }) => {
  await answerFirstStep(lab, "Ann");
  const changed = JSON.parse(LESSON);
  changed.steps.unshift({ question: { en: "Read this first" }, link: "lab=density" });
  await lab.button("Lessons").click();
  await page.locator("input[type=file]").setInputFiles(file("lesson.json", JSON.stringify(changed)));
  await expect(page.locator(".question")).toHaveText("Read this first");
  await lab.press("Next");
  await expect(page.locator(".ask")).toContainText("Right.");
});

test("a print has the whole name, and links that work for somebody else", async ({ lab, page, browser }) => {
  const name = "Maria Magdalena de los Santos Fernández-Villaverde";
  const mean = await answerFirstStep(lab, name);
  await lab.button("My answers").click();
  await expect(page.locator(".hand-in a")).toHaveCount(4);
  const links = [...(await page.pdf()).toString("latin1").matchAll(/\/URI \((http.*)\)/g)].map(([, link]) => link.replace(/\\(.)/g, "$1"));
  const lecturer = await stranger(browser, lab);
  await lecturer.page.goto(links[0]);
  await lecturer.settled();
  expect((await lecturer.results()).values["data.mean"]).toBe(mean);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByText(name)).toBeVisible();
});

test("a number is checked at the settings that its question names, and play ends with the posterior in view", async ({ lab, page }) => {
  await lab.open("lesson=first-posterior&step=2");
  await answerBox(page).fill("0.5");
  await lab.press("Check");
  await expect(page.locator(".ask")).toContainText(/Not quite.*question’s settings/);
  await page.getByRole("button", { name: /^Play/ }).click();
  await expect.poll(() => lab.key("first")).toBe("100");
  await expect(page.getByRole("button", { name: /^Play/ })).toBeVisible();
  await lab.settled();
  expect((await lab.ink("marginal:mu", [0, 114, 178])).top).toBeGreaterThan(0.02);
  await answerBox(page).fill(String((await lab.results()).values["exact.mu"]));
  await lab.type("first", "3");
  await lab.press("Check");
  await expect(page.locator(".ask")).toContainText("Right.");
});

test("a lesson's table is corrected for every step, and a question that cannot be answered is not shared", async ({ lab, page }) => {
  const rows = Array.from({ length: 12 }, (_, row) => [`secret${row}`, 150.5 + 3 * row]);
  await lab.open("lab=density");
  await lab.paste(`who,cm\n${rows.map((row) => row.join(",")).join("\n")}`);
  await lab.show("Kernel");
  await lab.button("Share and export").click();
  await lab.press("Add this scene as a step");
  await lab.press("Add this scene as a step");
  await page.getByLabel("Ask for").selectOption("a number");
  await page.getByLabel("Check against").selectOption("kernel.bw");
  await page.getByText("Change the scene").click();
  await page.getByLabel("Your data as text").fill(`cm\n${rows.map((row) => row[1]).join("\n")}`);
  await lab.press("Use this text");
  await lab.press("See and correct the whole table");
  await page.getByRole("gridcell", { name: "150.5" }).click();
  await page.keyboard.type("149\n");
  await expect.poll(() => lab.key("corrections")).toContain("149");
  await lab.press("Close");
  await lab.button("Share the lesson").click();
  const text = String(await lab.download("Save a lesson file"));
  expect(text).not.toContain("secret");
  expect(JSON.parse(text).steps.map((step) => step.link.includes("150.5:149"))).toEqual([true, true]);
  await page.keyboard.press("Escape");
  await page.locator(".compared").hover();
  await lab.press("Remove Kernel");
  await lab.press("Keep it for this step");
  await lab.button("Share the lesson").click();
  await expect(page.getByRole("dialog")).toContainText("Step 2 of the lesson has a fault");
});

test("a class's files become a table that is checked afresh, opens each scene and is saved as CSV", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lesson=all`);
  const open = (files) => page.locator("input[type=file]").setInputFiles(files);
  await open(file("one.json", HANDED_IN));
  await expect(page.getByRole("alert").filter({ hasText: "Open that lesson first" })).toBeVisible();
  await open(file("lesson.json", LESSON));
  await lab.settled();
  await lab.button("Lessons").click();
  const forged = HANDED_IN.replace("Student One", "<b>Bo</b>").replace('"168.8"', '"100"');
  await open([file("notes.txt", "hello"), file("one.json", HANDED_IN), file("one (1).json", HANDED_IN), file("bo.json", forged), file("cut.json", HANDED_IN.slice(0, 500))]);
  await expect(page.locator(".gradebook tbody th")).toHaveText(["<b>Bo</b>", "Student One"]);
  await expect(page.locator(".gradebook tbody td:nth-child(3)")).toHaveText(["✗ 100", "✓ 168.8"]);
  await expect(page.locator(".class .note")).toHaveText([/^notes\.txt/, /^cut\.json/, /^one \(1\)\.json/]);
  await expectNoViolations(page);
  expect(String(await lab.download("Download CSV", page))).toContain("Student One,one.json,1.36,1,168.8,0.36,0.2,0,甲,,'=1+1 因为");
  await page.getByRole("link", { name: "✓ 168.8" }).click();
  await lab.settled();
  expect((await lab.results()).values["data.mean"]).toBeCloseTo(168.8, 1);
  await page.goBack();
  await expect(page.locator(".gradebook tbody tr")).toHaveCount(2);
});

test("the focus stays in the dialog after Show the code", async ({ lab, page }) => {
  await lab.open();
  await lab.button("Share and export").click();
  await lab.button("Show the code").press("Enter");
  await expect(page.locator("dialog :focus")).toHaveCount(1);
});
