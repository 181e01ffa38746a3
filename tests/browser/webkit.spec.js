import { expect } from "./lab.js";
import { test } from "./webkit.js";

const NO_WEBKIT = "WebKitWebDriver or Xvfb is not installed (on Debian: apt install webkit2gtk-driver xvfb)";
test.skip(!process.env.WEBKIT_DRIVER, NO_WEBKIT);

/** Runs in the page. Axes and text are grey, so only colour shows that an estimate was drawn. */
function pageState() {
  const canvas = document.querySelector(".lead .plot canvas");
  const pixels = canvas?.width ? canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data : [];
  let coloured = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    const [red, green, blue, alpha] = pixels.subarray(at, at + 4);
    if (alpha > 200 && Math.max(red, green, blue) - Math.min(red, green, blue) > 80) coloured += 1;
  }
  return {
    status: document.querySelector(".status")?.dataset.state,
    isPainted: coloured > 200,
    errors: [...document.querySelectorAll("#loading, .banner, .note.error")].map((element) => element.textContent),
  };
}

const settled = (webkit) => expect.poll(() => webkit.evaluate(pageState), { timeout: 90_000 }).toEqual({ status: "done", isPainted: true, errors: [] });

test("WebKit draws every lab, and follows a slider", async ({ webkit, site }) => {
  for (const id of ["inverse", "laplace", "quantile", "density"]) {
    await test.step(id, async () => {
      await webkit.goto(`${site.url}#lab=${id}&view=numbers`);
      await settled(webkit);
    });
  }

  const bandwidth = () => webkit.evaluate(() => {
    const table = document.querySelector(".numbers table");
    const column = [...table.querySelectorAll("th")].findIndex((heading) => heading.textContent === "Bandwidth");
    return parseFloat(table.querySelector("tbody tr").cells[column].textContent);
  });
  const picture = () => webkit.evaluate(() => document.querySelector(".lead .plot canvas").toDataURL());
  const [bandwidthBefore, pictureBefore] = [await bandwidth(), await picture()];
  await webkit.slide("set-kernel.bw", 0.5, 0.9);
  await expect.poll(bandwidth).toBeGreaterThan(2 * bandwidthBefore);
  await settled(webkit);
  await expect.poll(async () => (await picture()) !== pictureBefore).toBe(true);
});

test("WebKit gives the same numbers as Chromium", async ({ webkit, lab }) => {
  await lab.open();
  await webkit.goto(lab.url);
  await settled(webkit);
  for (const link of ["lab=density&show=kernel,poly&deriv=1&seed=7", "lab=inverse&seed=7", "lab=laplace&seed=7", "lab=quantile&tau=0.25&seed=7"]) {
    const expected = await lab.run(link);
    expect(Object.keys(expected.values).length, link).toBeGreaterThan(3);
    // As text, since WebDriver may round the numbers that it carries.
    const { values, curves } = JSON.parse(await webkit.evaluate(async (link) => JSON.stringify(await estimatorLab.run(link)), link));
    expect({ values, curves }, link).toEqual(JSON.parse(JSON.stringify({ values: expected.values, curves: expected.curves })));
  }
});
