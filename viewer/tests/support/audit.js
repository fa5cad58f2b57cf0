import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const SCREENS = [
  { colorScheme: "light", viewport: { width: 1280, height: 720 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
];

/** Once `landmark` shows, axe must find nothing serious, and the page must fit the window's width. */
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
}
