import { expect } from "@playwright/test";
import type { Payment } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { addressOf, centsOf, euros, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { account, button, card, chooseFile, download, follow, heading } from "./support/steps";

const MEMO = `<img src=x onerror="alert(1)"><b>Thanks</b>, Müller`;

test("a payment arrives live, and can be read, proved and returned", async ({ page, open }) => {
  const before = await centsOf("bob");
  await open({ wallet: "bob" });
  await expect(account(page, "EUR")).toContainText(euros(before));
  const row = page.getByRole("link", { name: "order-81" });

  const { block } = await test.step("it arrives without a reload, its HTML as text", async () => {
    const notes = ["--ref", "order-81", "--memo", MEMO];
    const payment = await runAs<Payment>("alice", "pay", "bob", "1234.56", "EUR", ...notes);
    await expect(account(page, "EUR")).toContainText(euros(before + 123_456));
    await expect(row).toContainText("+1,234.56 EUR");
    await expect(row).toContainText(MEMO);
    await expect(page.locator("main :is(img, b)")).toHaveCount(0);
    await expectAccessible(page);
    return payment;
  });

  await test.step("a statement holds it", async () => {
    await button(page, "Statement").click();
    await page.getByLabel("First day").fill("2999-01-01");
    await button(page, "Download").click();
    const refusal = page.getByRole("dialog").getByRole("alert");
    await expect(refusal).toContainText("2999-01-01");
    await expectAccessible(page);
    await page.getByLabel("First day").clear();
    expect(await download(page, "Download")).toMatch(/order-81.*1234\.56|1234\.56.*order-81/);
    await button(page, "Statement").click();
    await page.getByLabel("ISO 20022").check();
    expect(await download(page, "Download")).toContain("camt.053.001.08");
  });

  await test.step("a search finds it", async () => {
    for (const words of ["1,234.56", "+1,234.56 EUR", "1.234,56", "alice muller", "thanks"]) {
      await page.getByLabel("Search payments").fill("no such words");
      await expect(page.getByText("No payment matches your search")).toBeVisible();
      await page.getByLabel("Search payments").fill(words);
      await expect(row, words).toBeVisible();
    }
    await row.click();
  });

  await test.step("the network sees neither its amount nor its memo", async () => {
    await expect(card(page, "What you see")).toContainText("+1,234.56 EUR");
    await expect(card(page, "What you see")).toContainText(MEMO);
    const record = card(page, "What the network sees");
    await expect(record).toContainText(`Block${block}`);
    await expect(record.getByTitle(await addressOf("alice"))).toBeVisible();
    await expect(record.getByRole("figure", { name: "Amount" })).toContainText(/[\da-f]{16}/);
    await expect(record).not.toContainText(/234\.56|order-81|Thanks/);
    await expectAccessible(page);
  });

  await test.step("its receipt is genuine, and an altered one is not", async () => {
    const receipt = await download(page, "Download receipt");
    await follow(page, "Verify");
    await chooseFile(page, "receipt.json", receipt);
    await button(page, "Check").click();
    await expect(card(page, "This receipt is genuine")).toContainText("1,234.56 EUR");
    await expectAccessible(page);

    const altered = receipt.replace("order-81", "order-82");
    expect(altered).not.toBe(receipt);
    await chooseFile(page, "altered.json", altered);
    await expect(heading(page, "This receipt is genuine")).toBeHidden();
    await button(page, "Check").click();
    await expect(page.getByRole("alert")).toContainText("Do not rely on this file");
  });

  await test.step("it goes back to its sender", async () => {
    await page.goBack();
    await button(page, "Return payment").click();
    await button(page, "Return 1,234.56 EUR").click();
    await expect(card(page, "What you see")).toContainText("−1,234.56 EUR");
    await follow(page, "See the original");
    await expect(card(page, "What you see")).toContainText(/\+1,234\.56 EUR\s*Returned/);
    await expect(button(page, "Return payment")).toBeHidden();
    await follow(page, "All activity");
    await expect(account(page, "EUR")).toContainText(euros(before));
  });
});
