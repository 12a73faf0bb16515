import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { call } from "./support/calls";
import { addressOf, amountsUnder, createWallets, NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { account, button, chooseFile, download, fill, follow, heading } from "./support/steps";

const PASSPHRASE = "nine quiet vaults";

test("a backup restores a wallet, which locks when it is left", async ({ page, open }, info) => {
  await createWallets("keeper");
  await runAs("issuer", "issue", "keeper", "50", "EUR");

  await open({ wallet: "keeper" });
  await follow(page, "Security");
  await fill(page, {
    "Backup's passphrase": "for the safe",
    "Repeat the backup's passphrase": "for the safe",
  });
  await expectAccessible(page);
  const backup = await download(page, "Download backup");
  await expect(page.getByLabel("Backup's passphrase", { exact: true })).toBeEmpty();

  // The limit belongs to a home, so the shared one must not get it.
  const service = await open({ home: info.outputPath("home"), node: NODE });
  const unlock = async () => {
    await fill(page, { Passphrase: PASSPHRASE });
    await button(page, "Unlock").click();
  };

  await test.step("restore it at first run", async () => {
    await button(page, "Restore from a backup").click();
    await chooseFile(page, "backup.json", backup);
    await fill(page, {
      "Backup's passphrase": "not for the safe",
      "Wallet name": "copy",
      Passphrase: PASSPHRASE,
      "Repeat the passphrase": PASSPHRASE,
    });
    await button(page, "Restore wallet").click();
    await expect(page.getByRole("alert")).toContainText("Wrong passphrase");
    await expectAccessible(page);
    await fill(page, { "Backup's passphrase": "for the safe" });
    await button(page, "Restore wallet").click();
    await expect(heading(page, "Unlock your wallet")).toBeVisible();
    await unlock();
    await expect(account(page, "EUR")).toContainText("50.00 EUR");
  });

  await test.step("an unlocked page gives no backup without the passphrase", async () => {
    const params = { name: "copy", passphrase: "", backup_passphrase: "x", view_only: false };
    const { error } = await call(service, "page_export_wallet", params);
    expect(error?.message).toBe("wrong passphrase");
  });

  await test.step("nor does it add a webhook", async () => {
    await follow(page, "Webhooks");
    await button(page, "Add a webhook").click();
    await fill(page, { Name: "erp", URL: "http://127.0.0.1:1/", "Wallet's passphrase": "a guess" });
    await button(page, "Save webhook").click();
    await expect(page.getByRole("alert")).toContainText("Wrong passphrase");
    await page.keyboard.press("Escape");
    await follow(page, "Security");
  });

  await test.step("it locks though the page polls, and a file goes on", async () => {
    const lines = `payee,amount,asset,ref\n${await addressOf("bob")},2.25,EUR,while-locked\n`;
    const paying = await call(service, "wallet_pay_file", { content: btoa(lines) });
    expect(paying.error).toBeUndefined();
    await call(service, "page_set_idle_lock", { seconds: 1 });
    await expect(page.getByText("nobody was using it")).toBeVisible();
    expect((await call(service, "wallet_balances", {})).error?.message).toContain("locked");
    await expect.poll(() => amountsUnder("bob", "while-locked")).toEqual(["2.25"]);
  });

  await test.step("it locks with no tab open", async () => {
    await page.goto("about:blank");
    const unlocked = await call(service, "page_unlock", { name: "copy", passphrase: PASSPHRASE });
    expect(unlocked.result?.wallet?.name).toBe("copy");
    await expect
      .poll(async () => (await call(service, "page_state", {})).result?.wallet)
      .toBeNull();
  });
});
