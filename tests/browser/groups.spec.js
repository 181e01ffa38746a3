// Rows that are split into groups.
import { expect, test } from "./lab.js";

test("the penguins open split by species, and the legend hides a group by keyboard", async ({ lab, page }) => {
  await lab.open("lab=density");
  await lab.press("Examples");
  await expect(lab.byId("set-by")).toHaveValue("species");
  const gentoo = lab.figure("density").getByRole("button", { name: "Gentoo" });
  await gentoo.press("Enter");
  await lab.settled();
  await expect(gentoo).toHaveAttribute("aria-pressed", "false");
  await expect(gentoo).toBeFocused();
  await expect(lab.figure("density").locator("figcaption")).not.toContainText("Gentoo");
  await lab.view("Numbers");
  await expect(page.locator(".numbers").first()).toContainText("Gentoo");
  expect(await lab.results()).toEqual(await lab.run(lab.link()));
  await lab.byId("set-by").selectOption("");
  await lab.settled();
  await expect(gentoo).toHaveCount(0);
  expect(lab.link()).not.toContain("Gentoo");
});

for (const name of ["laplace", "quantile"]) {
  test(`the ${name} lab draws each group's panel and the difference of two`, async ({ lab, page }) => {
    await lab.open(`lab=${name}&data=penguins&by=species&by.panels=true&by.against=Gentoo`);
    await expect(page.locator("figure[data-figure*=':group-']")).toHaveCount(3);
    await lab.view("Difference");
    await expect(lab.figure("difference")).toContainText("Adelie − Gentoo");
    await expect(page.locator(".stale, .provisional")).toHaveCount(0);
  });
}

test("a frequency table is read as one in a click, and its counts go along to another lab", async ({ lab, page }) => {
  await lab.open();
  await lab.paste("goals,matches\n0,12\n1,30\n2,21\n3,9");
  await lab.press("Read as values and counts");
  await expect(page.locator(".statistics dd").first()).toHaveText("72");
  await page.getByRole("navigation").getByText("Bayes").click();
  await lab.settled();
  expect((await lab.results()).values).toMatchObject({ "data.n": 72, "data.mean": 1.375 });
});
