// What a user does in several tests.

import type { Locator, Page } from "@playwright/test";
import { readFile } from "node:fs/promises";

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

export function heading(page: Page, name: string): Locator {
  return page.getByRole("heading", { name, exact: true });
}

export function card(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function account(page: Page, asset: string): Locator {
  return page.getByRole("link", { name: `${asset} account` });
}

/** A payment in the activity. */
export function activity(page: Page, text: string): Locator {
  return card(page, "Activity").getByRole("link", { name: text });
}

/** Follows links. On a phone, it first shows one that the navigation has behind its More button. */
export async function follow(page: Page, ...links: string[]): Promise<void> {
  const navigation = page.getByRole("navigation", { name: "Main" });
  const more = navigation.getByRole("button", { name: "More" });
  for (const name of links) {
    const link = page.getByRole("link", { name, exact: true });
    await link.or(more).first().waitFor();
    const hidden = await navigation.locator("a:not(:visible)").allTextContents();
    // A link's text may end in the number of things that wait there.
    if (hidden.some((text) => text.replace(/\d+$/, "") === name)) await more.click();
    // The view changes just after the click, and the next step must not fill in the one that is leaving.
    const change = await link.evaluateHandle((it: HTMLAnchorElement) => ({
      isDone: new Promise((resolve) => {
        if (it.href === location.href) resolve(true);
        addEventListener("hashchange", () => resolve(true), { once: true });
      }),
    }));
    await link.click();
    await change.evaluate((it) => it.isDone);
  }
}

/** Types into fields, by their labels. */
export async function fill(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(fields)) {
    await page.getByLabel(new RegExp(`^${label}( \\(optional\\))?$`)).fill(text);
  }
}

/** Takes a payment as far as its review. */
export async function review(page: Page, fields: Record<string, string>): Promise<void> {
  await follow(page, "Pay");
  await fill(page, fields);
  await button(page, "Review").click();
}

export async function chooseFile(page: Page, name: string, text: string): Promise<void> {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(text) };
  await page.locator("input[type=file]").setInputFiles(file);
}

/** Presses a button, and returns the text of the file that it saves. */
export async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await file.path(), "utf8");
}
