import { expect, type Page } from "@playwright/test";
import type { LocalWallet, Payment } from "../src/service/generated";
import { tacit } from "./support/cli";
import { addressOf, NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { activity, button, card, fill, follow, review } from "./support/steps";

async function addContact(page: Page, Name: string, Address: string) {
  await button(page, "Add a contact").click();
  await fill(page, { Name, Address });
  await button(page, "Save contact").click();
}

test("an account has one name everywhere, and a name one account", async ({
  page,
  open,
}, testInfo) => {
  // In a home of its own, Alice has no wallet to be named after.
  const home = testInfo.outputPath("home");
  const alice = await addressOf("alice");
  const { address } = await tacit<LocalWallet>(home, "wallet", "new", "dana");
  await tacit(home, "--node", NODE, "register");
  await runAs("alice", "pay", address, "41", "EUR", "--ref", "named", "--wait", "paid");
  await open({ home, wallet: "dana" });

  await follow(page, "Pay", "Contacts");
  await addContact(page, "Dana", alice);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    `"Dana" stands for ${address} already`,
  );
  await button(page, "Close").click();
  await addContact(page, "Atelier", alice);
  await addContact(page, "Workshop", alice);
  await expect(card(page, "Contacts").getByRole("listitem")).toHaveCount(2);

  const [payment] = await tacit<[Payment]>(home, "history", "EUR");
  const name = payment.counterparty_name ?? "";
  expect(["Atelier", "Workshop"]).toContain(name);
  await expect(card(page, "Contacts")).toContainText(`Payments show this account as ${name}`);
  await follow(page, "Accounts");
  await expect(activity(page, "named")).toContainText(name);
  await activity(page, "named").click();
  await expect(card(page, "What you see")).toContainText(`From${name}${alice}`);
  for (const To of ["Atelier", "Workshop"]) {
    await review(page, { To, Amount: "1" });
    await expect(card(page, "Review your payment")).toContainText(`To${name}${alice}`);
    await button(page, "Change").click();
  }
});
