import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { centsOf, euros, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { account, activity, button, card, fill, follow, heading } from "./support/steps";

test("an issuer issues, freezes and unfreezes", async ({ page, open }) => {
  const issuer = await open({ wallet: "issuer" });
  await follow(page, "Issuer");
  await fill(page, { To: "carol", Amount: "5000" });
  await expectAccessible(page);
  await card(page, "Issue money").getByLabel("Asset").selectOption("JPY");
  await button(page, "Review").click();
  await button(page, "Issue 5,000 JPY").click();
  await expect(heading(page, "Issue complete")).toBeVisible();

  await follow(page, "See details");
  await expect(card(page, "What you see")).toContainText("5,000 JPY");
  await expect(card(page, "What you see")).not.toContainText("−");
  await follow(page, "All activity");
  const issue = activity(page, "5,000 JPY");
  await expect(issue).toContainText("New money issued");
  await expect(issue).not.toContainText("−");

  await follow(page, "Issuer");
  const form = card(page, "Freeze an account");
  await fill(page, { Account: "carol" });
  await form.getByLabel("Asset").selectOption("JPY");
  await form.getByLabel("Sending").check();
  await button(page, "Freeze account").click();
  await expect(form).toContainText("Now carol can receive JPY, but not send it.");

  await open({ wallet: "carol" });
  await expect(account(page, "JPY")).toContainText("5,000 JPY");
  await account(page, "JPY").click();
  await expect(page.getByText("The issuer of JPY has frozen this account")).toBeVisible();
  await expect(page.getByRole("link", { name: /^(Issuer|Audit)$/ })).toHaveCount(0);

  await page.goto(`${issuer.origin}/#/issuer`);
  await fill(page, { Account: "carol" });
  await form.getByLabel("Asset").selectOption("JPY");
  await form.getByLabel("Unfreeze").check();
  await button(page, "Unfreeze account").click();
  await expect(form).toContainText("Now carol can send and receive JPY.");
});

test("an auditor reads others' balances and payments, which add up", async ({ page, open }) => {
  await runAs("alice", "pay", "bob", "77.70", "EUR", "--ref", "audited", "--memo", "<i>Rent</i>");
  await open({ wallet: "auditor" });
  await follow(page, "Audit", "EUR");

  const balances = card(page, "Balances");
  await expect(balances).toContainText("All money is accounted for");
  await expect(balances).toContainText("Supply100,000.00 EUR");
  for (const name of ["alice", "bob"]) {
    await expect(balances.getByRole("row", { name })).toContainText(euros(await centsOf(name)));
  }

  await button(page, "Read payments").click();
  const row = card(page, "Payments").getByRole("row", { name: "audited" });
  await expect(row.getByRole("cell")).toContainText([
    "alice",
    "bob",
    "audited · <i>Rent</i>",
    "77.70 EUR",
  ]);
  await expectAccessible(page);
});
