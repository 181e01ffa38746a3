// Two variables and a cutoff, with the pointer and the keyboard.
import { expect, test } from "./lab.js";

const PENGUINS = "lab=density&data=penguins&x=bill_length_mm";

test("a second variable gives contours, whose kernel can be dragged and put back", async ({ lab, page }) => {
  await lab.open(PENGUINS);
  await page.getByRole("combobox", { name: "Second variable" }).selectOption("flipper_length_mm");
  await expect(page.locator(".answer")).toContainText("2 clear peaks");
  await expect(lab.figure("margin:y")).toBeVisible();
  const before = (await lab.results()).values;

  const knob = await lab.figure("joint").locator(".knob").first().boundingBox();
  await page.mouse.move(knob.x + knob.width / 2, knob.y + knob.height / 2);
  await page.mouse.down();
  await page.mouse.move(knob.x + 70, knob.y + 300, { steps: 6 });
  await page.mouse.up();
  await lab.settled();
  const after = (await lab.results()).values;
  expect(after["joint.h1"]).toBeGreaterThan(1.3 * before["joint.h1"]);
  expect(after["joint.rho"]).toBe(-0.9);

  await page.getByRole("button", { name: "Plug-in" }).click();
  await lab.settled();
  expect((await lab.results()).values).toEqual(before);
  await page.getByRole("combobox", { name: "Column" }).selectOption("flipper_length_mm");
  await expect(page.getByRole("combobox", { name: "Second variable" })).toHaveValue("bill_length_mm");
});

test("a cutoff follows the pointer, and the sentence gives its test", async ({ lab, page }) => {
  await lab.open(`${PENGUINS}&show=poly&cutoff=40`);
  await expect(page.locator(".answer")).toContainText(/At 40 the density .*p [=<]/);
  const box = await lab.plot("density").boundingBox();
  await page.mouse.click(box.x + 0.6 * box.width, box.y + 0.5 * box.height);
  await lab.settled();
  const cutoff = Number(await page.getByRole("textbox", { name: "Cutoff" }).inputValue());
  expect(cutoff).toBeGreaterThan(44);
  await expect(page.locator(".answer")).toContainText(`At ${cutoff} the density`);
});
