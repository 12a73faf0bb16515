import { expect } from "@playwright/test";
import type { Balance } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { intercept } from "./support/calls";
import { createWallets, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { expectToFit, PHONE } from "./support/phone";
import { button, card, chooseFile, download, fill, follow, heading } from "./support/steps";

test("an offer is made on one page, and accepted once on another", async ({ page, open }) => {
  await createWallets("exporter", "importer");
  await runAs("issuer", "issue", "exporter", "100", "EUR");
  await runAs("issuer", "issue", "importer", "20000", "JPY");
  await page.setViewportSize(PHONE);

  await open({ wallet: "exporter" });
  await follow(page, "Swaps");
  await fill(page, { "Other party": "importer", "You give": "60", "You get": "9900" });
  await expectToFit(page);
  await expectAccessible(page);
  await button(page, "Make the offer").click();
  await expect(card(page, "Your offer is ready")).toContainText(/give60.00 EUR.*get9,900 JPY/);
  const offer = await download(page, "Download offer");

  await open({ wallet: "importer" });
  await follow(page, "Swaps", "Open an offer");
  await chooseFile(page, "offer.json", offer.slice(0, 100));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await chooseFile(page, "offer.json", offer);
  await expect(card(page, "This offer is open")).toContainText(/give9,900 JPY.*get60.00 EUR/);
  await expectToFit(page);
  await expectAccessible(page);
  await button(page, "Accept and pay 9,900 JPY").click();
  await expect(heading(page, "The swap is complete")).toBeFocused();

  await chooseFile(page, "again.json", offer);
  await expect(page.getByText("again.json")).toBeVisible();
  await expect(heading(page, "The swap is complete")).toBeVisible();
  expect(await runAs("importer", "balance", "JPY")).toMatchObject({ total: "10100" });
  expect(await runAs("importer", "balance", "EUR")).toMatchObject({ total: "60.00" });
});

test("a withdrawal whose answer is lost moves once, and is deposited", async ({ page, open }) => {
  await createWallets("saver");
  await runAs("issuer", "issue", "saver", "100", "EUR");
  const balance = () => runAs<Balance>("saver", "balance", "EUR");
  await open({ wallet: "saver" });
  let calls = 0;
  await intercept(page, "page_withdraw", async (route) => {
    if (++calls > 1) return route.fallback();
    await route.fetch();
    return route.abort();
  });

  await follow(page, "Deposits", "Withdraw");
  await fill(page, { Amount: "40" });
  await button(page, "Review").click();
  await expect(card(page, "Review this withdrawal")).toContainText("your public balance");
  await expectAccessible(page);
  await button(page, "Withdraw 40.00 EUR").click();
  await expect(heading(page, "Withdrawal complete")).toBeVisible();
  expect(await balance()).toMatchObject({ total: "60.00", public: "40.00" });

  await follow(page, "Deposit");
  await fill(page, { Amount: "41" });
  await button(page, "Review").click();
  await expect(page.getByRole("alert")).toContainText("the public balance holds 40.00 EUR");
  await fill(page, { Amount: "40" });
  await button(page, "Review").click();
  await button(page, "Deposit 40.00 EUR").click();
  await expect(heading(page, "Deposit complete")).toBeVisible();
  expect(await balance()).toMatchObject({ total: "100.00", public: "0.00" });
});
