import { expect, type Page } from "@playwright/test";
import { Code } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { answerTo, intercept } from "./support/calls";
import { amountsUnder, refresh, statusesUnder } from "./support/devnet";
import { test } from "./support/fixtures";
import type { Relay } from "./support/relay";
import { activity, button, card, follow, heading, review } from "./support/steps";

/** Loses the node as a payment to Bob leaves, stops waiting, and gets the node back. */
async function strand(page: Page, relay: Relay, amount: string, ref: string) {
  await refresh("alice");
  await review(page, { To: "bob", Amount: amount, Reference: ref });
  await Promise.all([relay.cutAtSubmission(), button(page, `Pay ${amount} EUR`).click()]);
  // Only once the service's own call has ended is nothing left that would send it.
  await answerTo(page, "wallet_pay");
  await button(page, "Stop waiting").click();
  await expect(heading(page, "The payment may still be paid")).toBeVisible();
  expect(await statusesUnder("alice", ref)).toEqual(["unsent"]);
  relay.restore();
}

/** Leaves the page knowing no more than a new tab would. */
async function forgetOrders(page: Page) {
  // Only in the new document, since the old one saves its orders whenever one has news.
  await page.addInitScript(() => {
    for (const key of Object.keys(sessionStorage)) {
      if (key !== "tacit.token") sessionStorage.removeItem(key);
    }
  });
  await page.reload();
}

test("a look-alike waits until a stranded payment is cancelled", async ({ page, open, relay }) => {
  await open({ wallet: "alice", node: relay.url, timeout: 8 });
  await strand(page, relay, "11.00", "stranded");
  await expect(button(page, "Try again")).toBeVisible();
  await expectAccessible(page);
  await forgetOrders(page);

  await review(page, { To: "bob", Amount: "11", Reference: "entered-anew" });
  const reviewed = card(page, "Review your payment");
  await expect(reviewed).toContainText(/may still be paid.*stranded/);
  await expect(button(page, "Try again")).toBeVisible();
  await expect(button(page, "Pay 11.00 EUR")).toBeHidden();
  await expectAccessible(page);

  await button(page, "Cancel payment").click();
  await expect(reviewed).toContainText("The payment is cancelled");
  await button(page, "Pay 11.00 EUR").click();
  await expect(heading(page, "Payment complete")).toBeVisible();
  expect(await amountsUnder("bob", "entered-anew")).toEqual(["11.00"]);
  expect(await amountsUnder("bob", "stranded")).toEqual([]);
});

test("a stranded payment is finished from its own page", async ({ page, open, relay }) => {
  await open({ wallet: "alice", node: relay.url, timeout: 8 });
  await strand(page, relay, "12.00", "finished-later");

  await test.step("a refusal of a later call does not make it failed", async () => {
    const error = { code: Code.refused, message: "the call was stopped" };
    await intercept(page, "wallet_pay", (route) => route.fulfill({ json: { error } }));
    await button(page, "Try again").click();
    await expect(card(page, "The payment may still be paid")).toContainText("The call was stopped");
    await page.unroute("**/");
  });
  await forgetOrders(page);

  await follow(page, "Accounts");
  await expect(activity(page, "finished-later")).toContainText("May still be paid");
  await activity(page, "finished-later").click();
  await expect(button(page, "Cancel payment")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Try again").click();
  await expect(page.getByText("The payment is paid")).toBeVisible();
  expect(await amountsUnder("bob", "finished-later")).toEqual(["12.00"]);
});

test("cancelling a payment that is paid says so", async ({ page, open }) => {
  await open({ wallet: "alice" });
  // The service gets the call, and the page never gets its answer.
  await intercept(page, "wallet_pay", async (route) => {
    await route.fetch();
  });
  await review(page, { To: "bob", Amount: "13", Reference: "too-late" });
  await button(page, "Pay 13.00 EUR").click();
  await expect.poll(() => amountsUnder("bob", "too-late")).toEqual(["13.00"]);
  await button(page, "Cancel payment").click();
  await expect(page.getByText("The payment was paid before it could be cancelled")).toBeVisible();
  await expect(heading(page, "Payment complete")).toBeVisible();
});

test("a payment that no call has reached is cancelled in every tab", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await intercept(page, "wallet_pay", (route) => route.abort());
  await review(page, { To: "bob", Amount: "13.50", Reference: "never-sent" });
  await button(page, "Pay 13.50 EUR").click();
  await expect(page.getByText("It may still be paid")).toBeVisible();

  // A tab that another opens starts with a copy of its orders, as a duplicated one does.
  await page.context().route("**/", (route, request) => {
    return request.postData()?.includes("wallet_pay") ? route.abort() : route.fallback();
  });
  const [copy] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void window.open(location.href)),
  ]);
  await button(copy, "Cancel payment").click();
  await expect(heading(copy, "The payment is cancelled")).toBeVisible();
  await expect(heading(page, "The payment is cancelled")).toBeVisible();
  expect(await amountsUnder("alice", "never-sent")).toEqual([]);
});

test("a new tab finds a stranded payment, and finishes it", async ({ page, open, relay }) => {
  const { url } = await open({ wallet: "alice", node: relay.url, timeout: 8 });
  await strand(page, relay, "14.37", "new-tab");
  const tab = await page.context().newPage();
  await page.close();

  await tab.goto(url);
  await expect(tab.getByText(/14\.37\sEUR to.*new-tab/)).toBeVisible();
  await expect(button(tab, "Cancel payment")).toBeVisible();
  await button(tab, "Try again").click();
  await expect(tab.getByText("The payment is paid")).toBeVisible();
  expect(await amountsUnder("bob", "new-tab")).toEqual(["14.37"]);
});
