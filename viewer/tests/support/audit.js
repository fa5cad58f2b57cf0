import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const SCREENS = [
  { colorScheme: "light", viewport: { width: 1280, height: 720 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
];

/** The text of each cell that is wider than its place, or that reaches out of its card. A crosstable scrolls. */
export const spilledCells = (page) =>
  page.locator(":is(.standings, .results) tbody :is(th, td):not(:empty, .interval)").evaluateAll((cells) =>
    cells
      .filter((cell) => {
        const [own, card] = [cell, cell.closest(".card")].map((part) => part.getBoundingClientRect());
        return cell.scrollWidth > cell.clientWidth + 1 || own.right > card.right + 1;
      })
      .map((cell) => cell.textContent),
  );

/** Once `landmark` shows, axe must find nothing serious, and the page and its tables must fit the window's width. */
export async function audit(page, landmark) {
  await expect(page.locator(landmark).first()).toBeVisible();
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    page.url(),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
  expect(await spilledCells(page), page.url()).toEqual([]);
}
