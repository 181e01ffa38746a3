// Photographs: from a file to a restored picture, and back to a file.
import { readFileSync } from "node:fs";
import { expect, fixture, test } from "./lab.js";

// NASA's photograph is stored on its side, as a phone would store it.
const JPEG = fixture("fixtures/nasa-astronaut.jpg");
const PICTURE = "lab=inverse&problem=picture(2)";

/** The mean difference between neighbouring pixels, in the right half of the main figure. */
const graininess = (lab) =>
  lab.plot("picture").locator("canvas").first().evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, 0, canvas.width / 2, canvas.height);
    return data.reduce((sum, value, at) => sum + Math.abs(value - (data[at + 4] ?? value)), 0) / data.length;
  });

test("a JPEG opens from any lab, goes from soft to snow, and is saved as PNG", async ({ lab, page }) => {
  const sent = [];
  page.on("request", (request) => request.method() !== "GET" && sent.push(request.url()));
  await lab.open("lab=density");
  await lab.openFile(JPEG);
  await expect(page.getByText("384 × 512 pixels")).toBeVisible();
  await expect(page.locator(".answer")).toContainText("off the truth");
  const sharp = await graininess(lab);
  await lab.slide("tsvd.k", 0.7, 0.05);
  expect(await graininess(lab)).toBeLessThan(0.7 * sharp);
  await lab.slide("tsvd.k", 0.05, 0.99);
  expect(await graininess(lab)).toBeGreaterThan(3 * sharp);

  await page.reload();
  await lab.settled();
  expect((await lab.results()).values["data.n"]).toBe(384 * 512);
  await lab.figure("picture").getByRole("button", { name: /axes, files and table/ }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("dialog").getByRole("button", { name: "Truncated SVD" }).click()]);
  const png = readFileSync(await download.path());
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 384, 512]);
  expect(sent).toEqual([]);
});

test("a pasted photograph can be taken as blurred already, and stays out of the other labs", async ({ lab, page }) => {
  await lab.open(PICTURE);
  await page.evaluate((bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.jpg", { type: "image/jpeg" }));
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, [...readFileSync(JPEG)]);
  await page.getByRole("combobox", { name: "The picture is" }).selectOption("blurred");
  await lab.settled();
  await expect(page.locator(".answer")).not.toContainText("truth");
  await page.getByRole("navigation").getByText("Density").click();
  await lab.settled();
  expect(lab.key("data")).toBe("generated");
});

test("a file that is no picture, or is huge, is refused and the picture stays", async ({ lab, page }) => {
  await lab.open(PICTURE);
  await lab.openFile({ name: "notes.png", mimeType: "image/png", buffer: Buffer.from("not a picture") });
  await expect(page.locator(".note.error")).toContainText("cannot read this picture");
  const huge = '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>';
  await lab.openFile({ name: "huge.svg", mimeType: "image/svg+xml", buffer: Buffer.from(huge) });
  await expect(page.locator(".note.error")).toContainText("more than 120 million pixels");
  await expect(lab.figure("picture")).toBeVisible();
});

test("a singular value shows its picture, and a pin keeps a restoration", async ({ lab, page }) => {
  await lab.open(PICTURE);
  await lab.plot("spectrum").hover();
  await expect(page.locator(".read-out")).toContainText("Vector");
  await lab.press("Pin");
  await lab.slide("tsvd.k", 0.7, 0.3);
  await expect.poll(async () => (await lab.figure("picture").locator(".unseen").textContent()).split("a grey picture").length - 1).toBe(3);
});

test("total variation sharpens in steps, and can be stopped", async ({ lab, page }) => {
  await lab.open(`${PICTURE}&show=tv`);
  await lab.openFile(JPEG);
  // Each step of the worker waits here, so that the test need not race it.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      setTimeout(() => post.apply(this, message), 250);
    };
  });
  await page.getByRole("button", { name: "More" }).first().or(page.locator("summary", { hasText: "More" }).first()).click();
  await lab.byId("set-seed-box").fill("5");
  await page.keyboard.press("Enter");
  await expect(lab.figure("picture")).toHaveClass(/provisional/);
  const first = await graininess(lab);
  await expect.poll(() => graininess(lab)).not.toBe(first);
  await lab.button("Stop").click();
  await expect(page.locator(".halted")).toContainText("Stopped");
});
