// What the benchmark's sections share.

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ url?: string, prepare?: (page: Page) => Promise<unknown>, device?: import("@playwright/test").BrowserContextOptions }} OpenOptions */
/**
 * Opens a scene in a fresh page, waits for its result, and closes the page after `use`.
 * @typedef {<T>(link: string, use: (page: Page) => Promise<T>, options?: OpenOptions) => Promise<T>} Open
 */
/** A table, with its header first. @typedef {(open: Open) => Promise<string[][]>} Section */

/** @param {number[]} values @param {number} share */
export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** @param {number} value */
export const figure = (value) => Number(value.toPrecision(2)).toLocaleString("en");

/** @param {number} value */
export const ms = (value) => `${figure(value)} ms`;

/** The median of each of the numbers that `once` gives. @param {(round: number) => Promise<number[]>} once */
export async function medians(once, rounds = 9) {
  /** @type {number[][]} */
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await once(round));
  return results[0].map((_, place) => quantile(results.map((result) => result[place]), 0.5));
}
