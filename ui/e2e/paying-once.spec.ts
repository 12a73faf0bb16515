import { expect, type Page } from "@playwright/test";
import { intercept } from "./support/calls";
import { addressOf, amountsUnder, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, heading, review } from "./support/steps";

async function expectPaidOnce(page: Page, ref: string, amount: string) {
  await expect(heading(page, "Payment complete")).toBeVisible();
  // The sender's history would also show a second payment that is still on its way.
  expect(await amountsUnder("alice", ref)).toEqual([amount]);
  expect(await amountsUnder("bob", ref)).toEqual([amount]);
}

test("a double click pays once", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await review(page, { To: "bob", Amount: "3", Reference: "double-click" });
  await button(page, "Pay 3.00 EUR").dblclick();
  await expectPaidOnce(page, "double-click", "3.00");
});

test("reloads during a payment, and after it, pay once", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await review(page, { To: "bob", Amount: "4", Reference: "reload" });

  const sending = page.waitForRequest((request) => !!request.postData()?.includes("wallet_pay"));
  await button(page, "Pay 4.00 EUR").click();
  await sending;
  await page.reload();
  await expect(page.getByText("It has left this computer")).toBeVisible();
  await page.reload();
  await expect(heading(page, "Payment complete")).toBeVisible();
  await page.reload();
  await expectPaidOnce(page, "reload", "4.00");
});

test("a payment whose answer is lost is paid once", async ({ page, open }) => {
  await open({ wallet: "alice" });
  let calls = 0;
  await intercept(page, "wallet_pay", async (route) => {
    if (++calls > 1) return route.fallback();
    await route.fetch();
    return route.abort();
  });
  await review(page, { To: "bob", Amount: "5", Reference: "lost-answer" });
  await button(page, "Pay 5.00 EUR").click();
  await expect(page.getByText("This is taking longer than usual")).toBeVisible();
  await expectPaidOnce(page, "lost-answer", "5.00");
  await expect(page.getByText("paid before")).toBeHidden();

  await button(page, "Make another payment").click();
  await review(page, { To: "bob", Amount: "5" });
  const reviewed = card(page, "Review your payment");
  await expect(reviewed).toContainText(/got the same amount from you on .*\d:\d\d.*lost-answer/);
  await expect(button(page, "Pay 5.00 EUR")).toBeVisible();
});

test("a payment that was refused stays refused after a reload", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await review(page, { To: "bob", Amount: "6", Reference: "refused" });
  await expect(heading(page, "Review your payment")).toBeVisible();
  await runAs("issuer", "freeze", "bob", "EUR");
  try {
    await button(page, "Pay 6.00 EUR").click();
    await expect(page.getByRole("alert")).toContainText("No money has moved");
  } finally {
    await runAs("issuer", "unfreeze", "bob", "EUR");
  }
  await page.reload();
  await expect(heading(page, "The payment failed")).toBeVisible();
  expect(await amountsUnder("bob", "refused")).toEqual([]);
});

test("a payment is never made by a wallet that another tab unlocked", async ({ page, open }) => {
  const { origin, token } = await open({ wallet: "alice" });
  await review(page, { To: "carol", Amount: "7", Reference: "other-tab" });
  await expect(heading(page, "Review your payment")).toBeVisible();

  // This tab has yet to notice, as one in the background would.
  await intercept(page, "page_state", (route) => route.abort());
  await expect(page.getByText("Your wallet is not answering")).toBeVisible();
  const unlocked = await page.request.post(origin, {
    headers: { Authorization: `Bearer ${token}` },
    data: { jsonrpc: "2.0", id: 1, method: "page_unlock", params: { name: "bob", passphrase: "" } },
  });
  expect(await unlocked.text()).toContain(await addressOf("bob"));

  await button(page, "Pay 7.00 EUR").click();
  await expect(page.getByText("This is taking longer than usual")).toBeVisible();
  await expect(page.getByText("The wallet is locked.")).toBeVisible();
  expect(await amountsUnder("bob", "other-tab")).toEqual([]);
});
