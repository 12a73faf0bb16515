import { expect } from "@playwright/test";
import type { LocalWallet } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { tacit } from "./support/cli";
import { NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { account, button, fill, follow, heading } from "./support/steps";

const PASSPHRASE = "seven green ledgers";

test("a new user creates a wallet, is paid, locks it, and restores it elsewhere", async ({
  page,
  open,
}, testInfo) => {
  const home = testInfo.outputPath("home");
  await open({ home });

  const words = await test.step("write down a phrase", async () => {
    await expect(heading(page, "Welcome to Tacit")).toBeVisible();
    await expectAccessible(page);
    await button(page, "Create a wallet").click();
    await fill(page, { "Wallet name": "savings", "Repeat the passphrase": PASSPHRASE });
    await button(page, "Continue").click();
    await expect(page.getByRole("alert")).toHaveText("The two passphrases differ.");
    await fill(page, { Passphrase: PASSPHRASE });
    await button(page, "Continue").click();
    await expect(heading(page, "Write down your recovery phrase")).toBeVisible();
    await expectAccessible(page);
    return page.getByRole("listitem").allTextContents();
  });

  await test.step("confirm it, which a wrong word does not", async () => {
    await button(page, "I have written them down").click();
    const labels = await page.locator("label").allTextContents();
    await fill(page, Object.fromEntries(labels.map((label) => [label, "mistaken"])));
    await button(page, "Create wallet").click();
    await expect(page.getByRole("alert")).toHaveCount(3);
    expect(await tacit(home, "wallet", "list")).toEqual([]);

    const wordOf = (label: string) => words[Number(label.replace("Word ", "")) - 1] ?? "";
    await fill(page, Object.fromEntries(labels.map((label) => [label, wordOf(label)])));
    await button(page, "Create wallet").click();
  });

  await test.step("connect and register", async () => {
    await fill(page, { "Node address": NODE });
    await button(page, "Connect").click();
    await expect(heading(page, "Open your account")).toBeVisible();
    await expectAccessible(page);
    await button(page, "Register").click();
    await expect(page.getByText("No EUR payments yet")).toBeVisible();
  });

  await test.step("be paid at the address shown", async () => {
    const [{ address }] = await tacit<[LocalWallet]>(home, "wallet", "list");
    await follow(page, "Receive");
    await expect(page.getByText(address)).toBeVisible();
    await expect(page.getByRole("img", { name: "Your address as a QR code" })).toBeVisible();
    await expectAccessible(page);
    await follow(page, "Accounts");
    await runAs("alice", "pay", address, "20", "EUR", "--wait", "paid");
    await expect(account(page, "EUR")).toContainText("20.00 EUR");
  });

  await test.step("lock and unlock", async () => {
    await button(page, "Lock wallet").click();
    await fill(page, { Passphrase: "not the passphrase" });
    await button(page, "Unlock").click();
    await expect(page.getByRole("alert")).toHaveText("Wrong passphrase.");
    await expectAccessible(page);
    await fill(page, { Passphrase: PASSPHRASE });
    await button(page, "Unlock").click();
    await expect(account(page, "EUR")).toContainText("20.00 EUR");
  });

  await test.step("restore it in another home, from words in two columns", async () => {
    await open({ home: testInfo.outputPath("another-home") });
    await button(page, "Restore from a recovery phrase").click();
    const numbered = words.map((word, position) => `${position + 1}. ${word}`);
    const half = words.length / 2;
    const rows = numbered.slice(0, half).map((left, row) => `${left}\t${numbered[half + row]}`);
    await page.getByLabel("Recovery phrase").fill(rows.join("\n"));
    await fill(page, { "Wallet name": "restored" });
    await button(page, "Restore wallet").click();
    await fill(page, { "Node address": NODE });
    await button(page, "Connect").click();
    await expect(account(page, "EUR")).toContainText("20.00 EUR");
  });
});
