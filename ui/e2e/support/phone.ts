import { expect, type Page } from "@playwright/test";

export const PHONE = { width: 360, height: 740 };

export async function expectToFit(page: Page): Promise<void> {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(PHONE.width);
}
