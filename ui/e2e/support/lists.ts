// What a user does with lists and schedules in several tests.

import { expect, type Locator, type Page } from "@playwright/test";
import { expectAccessible } from "./accessibility";
import { expectToFit, PHONE } from "./phone";
import { button, fill, follow } from "./steps";

export function row(page: Page, text: string | RegExp): Locator {
  return page.getByRole("row").filter({ hasText: text });
}

/** Presses the button of the open dialog, and waits until it has done its work. */
export async function finishDialog(page: Page, verb: string): Promise<void> {
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: verb, exact: true }).click();
  await expect(dialog).toBeHidden();
}

export async function confirm(page: Page, opener: string | RegExp, verb: string): Promise<void> {
  await button(page, opener).click();
  await finishDialog(page, verb);
}

/** Takes a weekly standing order as far as its review. */
export async function reviewWeeklyOrder(page: Page, fields: Record<string, string>): Promise<void> {
  await follow(page, "Scheduled", "Standing orders");
  await button(page, "New standing order").click();
  await fill(page, fields);
  await page.getByLabel("Weekly").check();
  await button(page, "Review").click();
}

/** Checks the view as it stands with axe, and at a phone's width. */
export async function expectUsable(page: Page): Promise<void> {
  const desktop = page.viewportSize();
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectToFit(page);
  if (desktop) await page.setViewportSize(desktop);
}
