// Lessons that a lecturer writes, and that a student answers.
import { readFileSync } from "node:fs";
import { Lab, expect, expectNoViolations, fixture, stranger, test } from "./lab.js";

const TABLE = `cm\n${Array.from({ length: 60 }, (_, row) => (150 + ((row * 37) % 41) + row / 7).toFixed(1)).join("\n")}`;

async function writeLesson(lab) {
  const { page } = lab;
  await lab.open("lab=density");
  await lab.paste(TABLE);
  await lab.button("Share and export").click();
  await lab.press("Add this scene as a step");
  await page.getByLabel("Title", { exact: true }).fill("Heights <i>1</i>");
  await page.getByText("More about the lesson").click();
  await page.getByLabel("Give each student their own sample").check();
  await page.getByLabel("Question or heading").fill("Why so flat?");
  await page.getByLabel("Ask for").selectOption("free text");

  await lab.press("Add this scene as a step");
  await page.getByLabel("Question or heading").fill("What is the mean?");
  await page.getByLabel("Ask for").selectOption("a number");
  await page.getByLabel("Check against").selectOption("data.mean");
  await page.getByText("Figures", { exact: true }).click();
  await page.getByRole("checkbox", { name: "Distribution function" }).check();
  await lab.press("Move earlier");
  await expectNoViolations(page);

  await lab.open("lab=density&show=kernel&kernel.bw=0.05");
  await lab.button("Share and export").click();
  await lab.press("Add this scene as a step");
  await page.getByLabel("Question or heading").fill("Set h by eye");
  await page.getByLabel("Ask for").selectOption("a slider set by eye");
  await page.getByLabel("Slider", { exact: true }).selectOption("kernel.bw");
  await page.getByLabel("Error to minimise").selectOption("kernel.ise");
  await page.getByText("Figures", { exact: true }).click();
  await page.getByLabel("Hide the truth").check();
  await page.reload();
  await lab.settled();
  await expect(page.getByLabel("Question or heading")).toHaveValue("Set h by eye");
  await expect(page.locator(".strayed")).toBeEmpty();
  await lab.button("Share the lesson").click();
}

test("a lesson written on pasted data is opened elsewhere from its link and its file, answered, reloaded and printed", async ({ lab, browser }) => {
  await writeLesson(lab);
  const link = await lab.page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  await expect(lab.page.locator(".qr")).toBeVisible();
  await expectNoViolations(lab.page);
  const file = await lab.download("Save a lesson file");

  const student = await stranger(browser, lab);
  const { page } = student;
  await student.open(link.split("#")[1]);
  await expect(page.locator(".side h2")).toHaveText("Heights <i>1</i>");
  await expect(student.figure("cdf")).toBeInViewport();
  await page.getByRole("textbox", { name: "Your name" }).fill("Student One");
  await page.keyboard.press("Enter");
  await student.settled();
  const { values } = await student.results();
  expect(values["data.n"]).toBeLessThan(60);
  const answer = page.getByRole("textbox", { name: "Your answer" });
  for (const [typed, verdict] of [["tall", "is not a number"], ["100", "Not quite"], [values["data.mean"].toFixed(1), "Right."]]) {
    await answer.fill(typed);
    await student.press("Check");
    await expect(page.locator(".ask")).toContainText(verdict);
  }
  await student.press("Next");
  await answer.fill("They are <b>uniform</b>.");
  await student.press("Next");
  await expect(page.locator("main")).not.toContainText(/Truth|squared error/);
  await student.press("How near am I?");
  await expect(page.locator(".ask")).toContainText(/At 0\.05 the error is [\d.]+ times the minimum/);
  await expect(student.figure("density")).toContainText("Truth");
  await student.press("Show the best");
  await student.press("How near am I?");
  await expect(page.locator(".ask")).toContainText("within 5%");
  await expectNoViolations(page);

  await page.reload();
  await student.button("My answers").click();
  await expect(page.locator(".given")).toHaveText([values["data.mean"].toFixed(1), "They are <b>uniform</b>.", "Bandwidth h = 0.05"]);
  await expect(page.locator(".pictures")).toHaveCount(3);
  expect(await page.locator(".pictures img").evaluateAll((images) => images.map((image) => image.naturalWidth))).toEqual(Array(4).fill(760));
  await expectNoViolations(page);
  await page.evaluate(() => addEventListener("beforeprint", () => (window.hasPrinted = true)));
  await student.button("Print").click();
  await expect.poll(() => page.evaluate(() => window.hasPrinted)).toBe(true);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("header")).toBeHidden();
  await page.emulateMedia({ media: "screen" });
  await page.locator(".hand-in a").first().click();
  await student.settled();
  expect((await student.results()).values["data.mean"]).toBe(values["data.mean"]);

  const other = await stranger(browser, lab);
  await other.open("lab=quantile");
  await other.openFile({ name: "homework.json", mimeType: "application/json", buffer: file });
  await expect(other.page.locator(".question")).toHaveText("What is the mean?");
  expect((await other.results()).values["data.n"]).toBe(60);
});

test("a built-in lesson is copied and changed, and the original stays", async ({ lab, page }) => {
  await lab.open("lab=laplace");
  await page.getByRole("link", { name: "Start here" }).click();
  await page.getByRole("button", { name: "I am fairly sure about p" }).click();
  await expect(page.locator(".ask")).toContainText("Right.");
  await lab.button("Lessons").click();
  await lab.button("Copy and change").click();
  await lab.settled();
  await page.getByText("Change the scene").click();
  await lab.type("kernel.bw", "0.5");
  await lab.press("Keep it for this step");
  await lab.press("Next");
  await lab.button("Delete the step").click();
  await lab.press("Press again to delete");
  await lab.press("Back");
  await lab.press("Preview as a student");
  await expect(page.locator(".steps")).toContainText("1 of 4");
  expect(lab.key("kernel.bw")).toBe("0.5");
  await lab.open("lesson=tour");
  await expect(page.locator(".steps")).toContainText("1 of 5");
  expect(lab.key("kernel.bw")).toBe("0.08");
});

test("a faulty lesson names its fault and harms no other, and the pinned one opens in an embed", async ({ lab, page }) => {
  await page.route(/lessons.*\.json$/, async (route) => {
    const lessons = await (await route.fetch()).json();
    await route.fulfill({ json: [...lessons, ["broken", '{"steps": []}']] });
  });
  await page.goto(`${lab.url}#lesson=all`);
  await expect(page.locator(".lessons .error")).toContainText("missing field `title`");
  await expect(page.locator(".lessons a").first()).toContainText("A first tour");
  const link = readFileSync(fixture("fixtures/lesson-v1.link"), "utf8").trim();
  await page.goto(`${lab.url}#${link.slice(0, 300)}`);
  await expect(page.getByRole("alert").filter({ hasText: "link" })).toBeVisible();
  await expectNoViolations(page);

  await lab.open(`${link}&mode=embed`);
  await expect(lab.figure("density")).toContainText(/Heights.*narrow/);
  await expect(page.getByRole("link", { name: "Open in the lab" })).toHaveAttribute("href", /lesson\.file=/);
  await expectNoViolations(page);
});

test("a step's figures are large in the lesson, in Present and back in the lab", async ({ lab, page }) => {
  await lab.open("lesson=blur&step=2");
  const large = () => page.locator("figure:not(.small)").evaluateAll((figures) => figures.map((figure) => figure.dataset.figure));
  expect(await large()).toEqual(["spectrum", "vectors"]);
  await lab.press("Present");
  expect(await large()).toEqual(["spectrum", "vectors"]);
  await lab.press("Leave");
  await lab.press("Open in the lab");
  expect((await large()).slice(0, 3)).toEqual(["spectrum", "vectors", "solution"]);
});

test("options keep their translations and their right one, and Back does not mix up moved steps", async ({ lab, page }) => {
  await page.goto(`${lab.url}#lesson=all`);
  await lab.button("Copy and change").click();
  await lab.press("Next");
  await lab.press("Next");
  await lab.press("Remove option 1");
  await expect(page.getByLabel("Option 1 is right")).toBeChecked();
  await lab.prefer("中文");
  await page.getByLabel("选项 1", { exact: true }).fill("");
  await page.getByLabel("选项 1", { exact: true }).fill("甲");
  await lab.prefer("English");
  await expect(page.getByLabel("Option 1", { exact: true })).toHaveValue("A narrower bandwidth");
  await lab.press("Move earlier");
  await page.goBack();
  await lab.settled();
  expect(lab.key("study") ?? "false").toBe("false");
  await expect(page.locator(".strayed")).toBeEmpty();
});

test("a text answer follows a second tab, and is kept with the scene as it was left", async ({ lab, page, context }) => {
  await lab.open("lesson=first-quantile&step=4");
  const answer = (tab) => tab.getByRole("textbox", { name: "Your answer" });
  await answer(page).fill("Far");
  const second = new Lab(await context.newPage(), lab.url);
  await second.open("lesson=first-quantile&step=4");
  await answer(second.page).fill("Far out");
  await expect(answer(page)).toHaveValue("Far out");
  await lab.type("tau", "0.98");
  await lab.press("Back");
  await lab.press("Next");
  expect(lab.key("tau")).toBe("0.98");
  await lab.press("Reset the scene");
  expect(lab.key("tau")).toBe("0.5");
});

test("a number that is only typed outlasts a reload, and Enter checks one", async ({ lab, page }) => {
  await lab.open("lesson=first-posterior&step=4");
  const answer = page.getByRole("textbox", { name: "Your answer" });
  await answer.pressSequentially("0.8");
  await page.reload();
  await lab.settled();
  await expect(answer).toHaveValue("0.8");
  await answer.fill("0.867");
  await page.keyboard.press("Enter");
  await expect(page.locator(".ask")).toContainText("Right.");
});
