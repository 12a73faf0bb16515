import { expect } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import { expectAccessible } from "./support/accessibility";
import { runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, download, fill, follow } from "./support/steps";

test("a proof of funds answers its own challenge, and no other", async ({ page, open }, info) => {
  const file = info.outputPath("funds.json");
  await runAs("alice", "funds", "prove", "50", "EUR", "--challenge", "tender 81", "--output", file);
  await open({ wallet: "carol" });
  await follow(page, "Verify");
  await page.getByLabel("Receipt or proof of funds", { exact: true }).setInputFiles(file);

  await fill(page, { "Your challenge": "tender 82" });
  await button(page, "Check").click();
  await expect(page.getByRole("alert")).toContainText("Do not rely on this file");

  await fill(page, { "Your challenge": "tender 81" });
  await button(page, "Check").click();
  const finding = card(page, "This proof of funds is genuine");
  await expect(finding).toContainText("at least");
  await expect(finding).toContainText("50.00 EUR");
});

test("a proof that the page makes passes the command line's check", async ({
  page,
  open,
}, info) => {
  await open({ wallet: "alice" });
  await follow(page, "Verify");
  await fill(page, { Amount: "75", "Their challenge": "tender 83" });
  await expectAccessible(page);
  const file = info.outputPath("funds.json");
  await writeFile(file, await download(page, "Download proof"));
  const checked = await runAs("carol", "funds", "check", file, "--challenge", "tender 83");
  expect(checked).toMatchObject({ amount: "75.00", asset: "EUR", exact: false });
});
