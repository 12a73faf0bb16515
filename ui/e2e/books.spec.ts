import { expect } from "@playwright/test";
import type { LocalWallet } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { tacit } from "./support/cli";
import { addressOf, NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, chooseFile, download, fill, follow, heading } from "./support/steps";

test("a company imports its contacts, and reads its books by its own days", async ({
  page,
  open,
}, testInfo) => {
  const home = testInfo.outputPath("home");
  const [alice, bob] = [await addressOf("alice"), await addressOf("bob")];
  const { address } = await tacit<LocalWallet>(home, "wallet", "new", "dana");
  await tacit(home, "--node", NODE, "register");
  await runAs("alice", "pay", address, "41", "EUR", "--ref", "order");
  await tacit(home, "pay", bob, "11", "EUR", "--ref", "supplies");
  await open({ home, wallet: "dana" });

  await test.step("a table is imported only once no line conflicts", async () => {
    const suppliers = Array.from({ length: 60 }, (_, number) => `Supplier ${number};${bob}`);
    const table = ["Name;Address", `Atelier;${alice}`, ...suppliers].join("\r\n");
    await follow(page, "Pay", "Contacts");
    await button(page, "Import contacts").click();
    await chooseFile(page, "contacts.csv", `${table}\r\natelier;${bob}`);
    const firstLine = page.getByRole("table").getByRole("row").nth(1);
    await expect(firstLine).toContainText(/^63.*Conflict.*line 2 has this name too/);
    await expect(button(page, /^Import \d/)).toBeHidden();
    await expectAccessible(page);

    await chooseFile(page, "contacts.csv", table);
    await button(page, "Import 61 contacts").click();
    await expect(heading(page, "Your contacts are imported")).toBeFocused();
    await button(page, "Done").click();
  });

  await test.step("the contacts are paged and searched", async () => {
    const rows = card(page, "Contacts").getByRole("listitem");
    await expect(rows).toHaveCount(50);
    await button(page, "Show more contacts").click();
    await expect(rows).toHaveCount(61);
    await page.getByLabel("Search contacts").fill("atel");
    await expect(rows).toHaveText([/Atelier/]);
  });

  await test.step("the activity is filtered", async () => {
    const rows = card(page, "Activity").getByRole("listitem");
    await follow(page, "Accounts");
    await button(page, "Filter").click();
    await fill(page, { "Other party": "nobody" });
    await button(page, "Apply").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText('"nobody"');
    await fill(page, { "Other party": "Atelier", "First day": "2020-01-01" });
    await button(page, "Apply").click();
    await expect(rows).toHaveText([/order/]);

    await button(page, "Clear filter").click();
    await expect(rows).toHaveCount(2);
    await button(page, "Filter").click();
    await page.getByLabel("Money out").check();
    await button(page, "Apply").click();
    await expect(rows).toHaveText([/supplies/]);
  });

  await test.step("the chart has exact values", async () => {
    const chart = card(page, "Balance over time");
    await expect(chart.getByRole("img", { name: /from 0\.00.EUR to 30\.00.EUR/ })).toBeVisible();
    await button(page, "Show exact values").click();
    await expect(chart.getByRole("row").nth(1)).toContainText("30.00 EUR");
    await expectAccessible(page);
  });

  await test.step("a statement follows the time zone", async () => {
    await button(page, "Time zone: UTC").click();
    await page.getByRole("combobox", { name: "Time zone" }).selectOption("Asia/Tokyo");
    await button(page, "Save time zone").click();
    await expect(button(page, "Time zone: Asia/Tokyo")).toBeVisible();
    await button(page, "Statement").click();
    expect(await download(page, "Download")).toContain("00:00:00+09:00");
  });
});
