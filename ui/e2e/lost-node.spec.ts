import { expect } from "@playwright/test";
import { amountsUnder, centsOf, euros, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { account, button, follow, heading, review } from "./support/steps";

test("a lost node shows as such, and the page catches up", async ({ page, open, relay }) => {
  const before = await centsOf("carol");
  await open({ wallet: "carol", node: relay.url });
  await expect(account(page, "EUR")).toContainText(euros(before));

  relay.cut();
  await expect(page.getByText("No connection to the network")).toBeVisible();
  await runAs("alice", "pay", "carol", "8", "EUR", "--ref", "while-away", "--wait", "paid");
  await expect(account(page, "EUR")).toContainText(euros(before));

  relay.restore();
  await expect(page.getByText("No connection to the network")).toBeHidden();
  await expect(account(page, "EUR")).toContainText(euros(before + 800));
  await expect(page.getByRole("link", { name: "while-away" })).toBeVisible();
});

test("a payment that is confirmed without a node waits for it", async ({ page, open, relay }) => {
  await open({ wallet: "alice", node: relay.url });
  await review(page, { To: "bob", Amount: "9", Reference: "outage" });
  await expect(heading(page, "Review your payment")).toBeVisible();

  relay.cut();
  await expect(page.getByText("No connection to the network")).toBeVisible();
  await button(page, "Pay 9.00 EUR").click();
  await expect(heading(page, "Payment on its way")).toBeVisible();
  await page.reload();
  await expect(heading(page, "Payment on its way")).toBeVisible();

  relay.restore();
  await expect(heading(page, "Payment complete")).toBeVisible();
  expect(await amountsUnder("bob", "outage")).toEqual(["9.00"]);
  await follow(page, "Accounts");
  await expect(page.getByRole("link", { name: "outage" })).toHaveCount(1);
});

test("a service that has stopped shows as such", async ({ page, open }) => {
  const service = await open({ wallet: "bob" });
  await expect(account(page, "EUR")).toBeVisible();
  await service.stop();
  await expect(page.getByText("Your wallet is not answering")).toBeVisible();
});
