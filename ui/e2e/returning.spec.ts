import { expect, type Page } from "@playwright/test";
import { Code, type Payment } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { answerTo, intercept } from "./support/calls";
import { amountsUnder, refresh, runAs, statusesUnder } from "./support/devnet";
import { test } from "./support/fixtures";
import { activity, button, card, follow, heading, review } from "./support/steps";

function payCarol(amount: string, ref: string): Promise<Payment> {
  return runAs<Payment>("alice", "pay", "carol", amount, "EUR", "--ref", ref);
}

async function openReturn(page: Page, ref: string) {
  await activity(page, ref).click();
  await button(page, "Return payment").click();
}

test("a cancelled return is not sent by the next payment", async ({ page, open, relay }) => {
  await payCarol("21", "kept");
  await refresh("carol");
  await open({ wallet: "carol", node: relay.url, timeout: 8 });
  await openReturn(page, "kept");
  await Promise.all([relay.cutAtSubmission(), button(page, "Return 21.00 EUR").click()]);

  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("It may still be paid");
  await expectAccessible(page);
  await button(page, "Cancel return").click();
  await expect(dialog).toContainText("Cancelling the return");
  await answerTo(page, "wallet_cancel");
  relay.restore();
  await expect(dialog).toContainText("The return is cancelled");
  await button(page, "Close").click();
  await expect(button(page, "Return payment")).toBeVisible();

  await review(page, { To: "bob", Amount: "0.21" });
  await button(page, "Pay 0.21 EUR").click();
  await expect(heading(page, "Payment complete")).toBeVisible();
  expect(await statusesUnder("carol", "kept")).toEqual(["failed", "settled"]);
  expect(await amountsUnder("alice", "kept")).toEqual(["21.00"]);
});

test("a return's failure shows anywhere, and its repeat says so", async ({ page, open }) => {
  const { chain_id } = await payCarol("22", "sent-back");
  await open({ wallet: "carol" });

  await test.step("it fails after its dialog is closed", async () => {
    await runAs("issuer", "freeze", "alice", "EUR");
    try {
      await intercept(page, "wallet_return", (route) => route.abort());
      await openReturn(page, "sent-back");
      await button(page, "Return 22.00 EUR").click();
      await button(page, "Close").click();
      await follow(page, "Network");
      await page.unroute("**/");
      await expect(page.getByRole("alert")).toContainText(/The return failed.*22\.00\sEUR.*frozen/);
    } finally {
      await runAs("issuer", "unfreeze", "alice", "EUR");
    }
    await expectAccessible(page);
    await button(page, "Dismiss").click();
  });

  await test.step("confirmed after it was made elsewhere, it is not shown as new", async () => {
    await follow(page, "Accounts");
    await openReturn(page, "sent-back");
    await runAs("carol", "return", chain_id);
    // The development network's nodes are archives, so the service itself would never ask.
    await intercept(page, "wallet_return", (route, { assume_new }) => {
      const error = { code: Code.unseen, message: "this node lacks older payments" };
      return assume_new ? route.fallback() : route.fulfill({ json: { error } });
    });
    await button(page, "Return 22.00 EUR").click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("cannot tell whether this return was paid before");
    await button(page, "It was not paid: pay it").click();
    await expect(dialog).toContainText(/This return was paid before.*That was on .*\d:\d\d/);
    await button(page, "Close").click();
  });

  await test.step("the original and its return are marked, and link to each other", async () => {
    await expect(card(page, "What you see")).toContainText("Returned");
    await follow(page, "See the return");
    await expect(card(page, "What you see")).toContainText(/−22\.00 EUR.*KindReturn/);
    await follow(page, "All activity");
    await expect(activity(page, "sent-back").locator(".badge")).toHaveText(["Return", "Returned"]);
  });

  expect(await amountsUnder("alice", "sent-back")).toEqual(["22.00", "22.00"]);
});
