import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { activity, card } from "./support/steps";

test("a forced transfer and a swap are marked, and a memo is not", async ({
  page,
  open,
}, testInfo) => {
  const offer = testInfo.outputPath("offer.json");
  const terms = ["--give", "31", "EUR", "--take", "3100", "JPY", "--output", offer];
  const forced = ["alice", "bob", "32", "EUR"];
  await Promise.all([
    runAs("issuer", "issue", "bob", "3100", "JPY"),
    runAs("alice", "pay", "bob", "33", "EUR", "--memo", "Forced transfer"),
  ]);
  await runAs("alice", "swap", "propose", "bob", ...terms);
  await runAs("bob", "swap", "accept", offer);
  await runAs("issuer", "force", "order", ...forced, "--reason", "Court order 17");
  await runAs("auditor", "force", "execute", ...forced);

  await open({ wallet: "alice" });
  const badge = (amount: string, text: string) =>
    activity(page, `−${amount} EUR`).locator(".badge", { hasText: text });
  await expect(badge("31.00", "Swap")).toBeVisible();
  await expect(badge("32.00", "Forced transfer")).toBeVisible();
  await expect(activity(page, "−33.00 EUR")).toHaveAccessibleName(/Note: Forced transfer/);
  await expect(badge("33.00", "Forced transfer")).toBeHidden();
  await expectAccessible(page);

  await page.getByLabel("Search payments").fill("swap");
  await expect(card(page, "Activity").getByRole("listitem")).toHaveText([/31\.00/]);
  await page.getByLabel("Search payments").fill("forced transfer");
  await activity(page, "−32.00 EUR").click();
  await expect(card(page, "What you see")).toContainText("The issuer of EUR ordered it");
});
