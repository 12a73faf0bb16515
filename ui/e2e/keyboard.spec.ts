import { expect, type Locator, type Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { amountsUnder } from "./support/devnet";
import { test } from "./support/fixtures";
import { PHONE } from "./support/phone";
import { account, button, card, heading } from "./support/steps";

const MOST_STOPS = 80;

/** Presses Tab until the target has the focus, which must then show. */
async function tabTo(page: Page, target: Locator, key: "Tab" | "Shift+Tab" = "Tab") {
  await expect(target).toBeVisible();
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await page.keyboard.press(key);
  }
  await expect(target).toBeFocused({ timeout: 1_000 });
  await expect(target).toHaveCSS("outline-style", "solid");
}

async function press(page: Page, target: Locator, key?: "Shift+Tab") {
  await tabTo(page, target, key);
  await page.keyboard.press("Enter");
}

function link(page: Page, name: string): Locator {
  return page.getByRole("link", { name, exact: true });
}

test("the keyboard alone unlocks, pays, opens a dialog and locks", async ({ page, open }) => {
  const { keyboard } = page;
  await open({});
  await tabTo(page, page.getByRole("combobox", { name: "Wallet" }));
  await keyboard.type("alice");
  await press(page, button(page, "Unlock"));
  await expect(account(page, "EUR")).toBeVisible();

  await press(page, link(page, "Send"));
  await expect(heading(page, "Pay")).toBeFocused();
  for (const [label, text] of Object.entries({ To: "bob", Amount: "2.50", Reference: "keys" })) {
    await tabTo(page, page.getByLabel(new RegExp(`^${label}`)));
    await keyboard.type(text);
  }
  await keyboard.press("Enter");
  // Not the button, or a second Enter would skip the review.
  await expect(heading(page, "Review your payment")).toBeFocused();
  await press(page, button(page, "Pay 2.50 EUR"));
  await expect(heading(page, "Payment complete")).toBeFocused();
  expect(await amountsUnder("bob", "keys")).toEqual(["2.50"]);

  await press(page, link(page, "See details"));
  await expect(card(page, "What you see")).toContainText("−2.50 EUR");
  await press(page, link(page, "All activity"));
  await press(page, button(page, "Statement"));
  await expect(page.getByLabel("First day")).toBeFocused();
  await keyboard.press("Escape");
  await expect(button(page, "Statement")).toBeFocused();

  // Playwright does not wait for the browser to start reporting choosers, so ask well ahead.
  const chooser = page.waitForEvent("filechooser");
  for (const view of ["Network", "Programs", "Verify"]) {
    await press(page, link(page, view), "Shift+Tab");
    await expect(heading(page, view)).toBeFocused();
  }
  await keyboard.press("Tab");
  await expect(page.getByLabel("Receipt or proof of funds")).toBeFocused();
  await keyboard.press("Space");
  await chooser;

  await press(page, button(page, "Lock wallet"), "Shift+Tab");
  await expect(heading(page, "Unlock your wallet")).toBeFocused();
});

test("at a phone's width, the keyboard reaches the views behind More", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open({ wallet: "bob" });
  await press(page, button(page, "More"), "Shift+Tab");
  await tabTo(page, link(page, "Swaps"));
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(link(page, "Swaps")).toBeHidden();
  await expect(button(page, "More")).toBeFocused();

  await page.keyboard.press("Enter");
  await press(page, link(page, "Webhooks"));
  await expect(heading(page, "Webhooks")).toBeFocused();
  await press(page, button(page, "Add a webhook"));
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Add a webhook")).toBeFocused();
});
