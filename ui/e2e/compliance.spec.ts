import { expect } from "@playwright/test";
import type { AuditedPayment, Balance } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { addressOf, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, download, fill, follow } from "./support/steps";

// The other tests share the network, so this one ends with their JPY as free as it found it.
test.afterEach(() => runAs("issuer", "holders", "allow-all", "JPY"));

test("an issuer approves a holder and orders a transfer, which the auditor makes and exports", async ({
  page,
  open,
}) => {
  await runAs("issuer", "issue", "bob", "900", "JPY");
  await open({ wallet: "issuer" });
  await follow(page, "Issuer");

  const holders = card(page, "Holders");
  await holders.getByLabel("Asset").selectOption("JPY");
  await fill(page, { Accounts: "alice" });
  await button(page, "Approve accounts").click();
  await expect(holders.getByRole("row", { name: "alice" })).toBeVisible();
  await button(page, "Require approval").click();
  await button(page, "Change the rule").click();
  await expect(holders).toContainText("Only you and approved accounts can be paid in JPY.");
  await holders.getByLabel("Other holders").check();
  await expect(holders.getByRole("row", { name: "bob" })).toBeVisible();
  expect((await runAs<Balance>("bob", "balance", "JPY")).unapproved).toBe(true);

  const forced = card(page, "Forced transfers");
  await forced.getByLabel("Asset").selectOption("JPY");
  async function order(amount: string, reason: string) {
    await fill(page, { Owner: "bob", Payee: "alice", "Amount to move": amount, Reason: reason });
    await button(page, "Review order").click();
    await expect(page.getByRole("dialog")).toContainText(await addressOf("bob"));
    await button(page, "Order the transfer").click();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await expect(forced.getByRole("row", { name: reason })).toContainText(`${amount} JPY`);
  }
  await order("800", "A mistake");
  await expectAccessible(page);
  await button(page, "Cancel order").click();
  await button(page, "Take it back").click();
  await expect(forced).toContainText("No order is open in JPY.");
  await expect(page.locator(":focus")).toHaveText("The order is taken back.");
  await order("900", "<i>Case 17</i>");

  await open({ wallet: "auditor" });
  await follow(page, "Audit", "JPY");
  await button(page, "Carry out").click();
  await expect(page.getByRole("dialog")).toContainText("<i>Case 17</i>");
  await button(page, "Move the money").click();
  await expect(forced.locator(":focus")).toHaveText("The forced transfer has settled.");
  await expect(card(page, "Balances").getByRole("row", { name: "alice" })).toContainText("900 JPY");

  await fill(page, { Account: "alice", "Least amount": "900" });
  await page.getByLabel("Kind").selectOption("Forced");
  await button(page, "Read payments").click();
  await expect(card(page, "Payments").getByRole("row", { name: "900 JPY" })).toHaveCount(1);
  await expectAccessible(page);
  const filter = ["--account", "alice", "--min", "900", "--kind", "forced"];
  const expected = await runAs<AuditedPayment[]>("auditor", "audit", "payments", "JPY", ...filter);
  expect(JSON.parse(await download(page, "Export JSON"))).toEqual(expected);
  expect(await download(page, "Export CSV")).toContain('"forced: <i>Case 17</i>"');

  await fill(page, { "As of": "2020-01-01" });
  await button(page, "Check balances").click();
  await expect(card(page, "Balances")).toContainText("was created after 2020-01-01");
});
