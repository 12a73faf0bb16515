import { expect, type Locator, type Page } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import type { Cycle, Payment } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { intercept } from "./support/calls";
import { tacit } from "./support/cli";
import { addressOf, centsOf, HOME, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { activity, button, card, chooseFile, fill, follow, heading, review } from "./support/steps";

// A circle among the shared wallets would change the way that other tests' payments go.
const MEMBERS = ["north", "east", "bay"];

function fileOf(payee: string, amount: string): string {
  return `payee,amount,ref\n${payee},${amount},due-to-${payee}\n`;
}

async function circleOf(wallet: string, ref: string): Promise<string | null | undefined> {
  const history = await runAs<Payment[]>(wallet, "history", "EUR");
  return history.find((payment) => payment.ref === ref)?.circle;
}

function row(page: Page, member: string): Locator {
  return page.getByRole("row", { name: member });
}

test("a circle hides a payee, and clears a ring of debts", async ({ page, open }, testInfo) => {
  test.slow();
  for (const name of MEMBERS) await tacit(HOME, "wallet", "new", name);
  await Promise.all(MEMBERS.map((name) => runAs(name, "register")));
  await runAs("alice", "pay", "north", "8", "EUR");
  await runAs("alice", "pay", "bay", "5", "EUR");
  await open({ wallet: "north" });

  await test.step("a new circle is active once all have agreed", async () => {
    await follow(page, "Circles");
    await button(page, "Create a circle").click();
    await fill(page, { Name: "ring", "Member 1": "east", "Member 2": "bay" });
    await page.getByRole("combobox", { name: "Asset" }).selectOption("EUR");
    await expectAccessible(page);
    await button(page, "Create and invite").click();
    await expect(card(page, "ring")).toContainText("Waiting for 2 members");
    await runAs("east", "circle", "join", "ring");
    await expect(row(page, "east")).toContainText("Agreed");
    await expect(row(page, "bay")).toContainText("Invited");
    await runAs("bay", "circle", "join", "ring");
    await expect(card(page, "ring")).toContainText("Active");
    await expectAccessible(page);
  });

  await test.step("a payment goes through it, and the network sees every member", async () => {
    await review(page, { To: "east", Amount: "1", Reference: "hidden" });
    await expect(card(page, "Review your payment")).toContainText("one of the 2 other members");
    await expectAccessible(page);
    await button(page, "Pay 1.00 EUR").click();
    await expect(heading(page, "Payment complete")).toBeVisible();
    await follow(page, "See details");
    const network = card(page, "What the network sees");
    await expect(network).toContainText(/Circlering.*Possible payees/);
    for (const name of MEMBERS) {
      await expect(network.getByTitle(await addressOf(name))).toBeVisible();
    }
    await expectAccessible(page);
    expect(await circleOf("east", "hidden")).toBe("ring");
  });

  await test.step("a direct payment stays direct through a reload", async () => {
    await review(page, { To: "east", Amount: "2", Reference: "in-view" });
    await page.getByLabel("Directly").check();
    await expect(card(page, "Review your payment")).toContainText("Every node can see who is paid");
    await intercept(page, "wallet_pay", (route) => route.abort());
    await button(page, "Pay 2.00 EUR").click();
    await page.reload();
    await page.unroute("**/");
    await expect(heading(page, "Payment complete")).toBeVisible();
    expect(await circleOf("east", "in-view")).toBeNull();
  });

  await test.step("a cycle that fails names who was missing, and keeps the file", async () => {
    await follow(page, "Circles", "Clear");
    await chooseFile(page, "debts.csv", fileOf("east", "1000.00"));
    await button(page, "Take part with 1 payment").click();
    await expect(row(page, "north")).toContainText("Posted");
    await runAs("bay", "clear", "ring", "--abandon");
    await expect(page.getByRole("alert")).toContainText(/No money has moved.*bay ended it/);
    await expectAccessible(page);
    await button(page, "Go again without bay").click();
    await expect(page.getByRole("checkbox", { name: "bay" })).not.toBeChecked();
    await expect(button(page, "Take part with 1 payment")).toBeVisible();
    await expectAccessible(page);
  });

  await test.step("the ring settles its net, through a reload", async () => {
    const clearAs = async (wallet: string, text: string) => {
      const file = testInfo.outputPath(`${wallet}.csv`);
      await writeFile(file, text);
      return runAs<Cycle>(wallet, "clear", "ring", file, "--yes");
    };
    const confirm = async () => {
      await expect(row(page, "bay")).toContainText("Posted");
      await page.reload();
      await expect(page.getByRole("main")).toContainText(
        /You owe1,000\.00.*You are owed995\.00.*Net−5\.00.*Liquidity saved995\.00/,
      );
      await expectAccessible(page);
      await button(page, "Confirm, and pay 5.00 EUR").click();
    };
    await page.getByRole("checkbox", { name: "bay" }).check();
    await button(page, "Take part with 1 payment").click();
    await expect(row(page, "north")).toContainText("Posted");
    await Promise.all([
      clearAs("east", fileOf("bay", "990.00")),
      clearAs("bay", fileOf("north", "995.00")),
      confirm(),
    ]);
    await expect(page.getByRole("heading", { name: /^Cycle \d+ has settled$/ })).toBeVisible();
    await expectAccessible(page);
    expect(await Promise.all(MEMBERS.map(centsOf))).toEqual([0, 1_300, 0]);
  });

  await test.step("the books show each line gross", async () => {
    await follow(page, "Accounts");
    await expect(activity(page, "due-to-east")).toContainText(/Cleared.*−1,000\.00 EUR/);
    await activity(page, "due-to-north").click();
    await expect(card(page, "What you see")).toContainText(/\+995\.00 EUR.*KindCleared/);
    await expect(card(page, "What the network sees")).toContainText(/CircleringCycle\d/);
  });

  await test.step("an invitation is accepted, and the circle is left", async () => {
    await runAs("east", "circle", "create", "pair", "EUR", "north");
    await follow(page, "Circles");
    const pair = card(page, "pair");
    await expect(pair).toContainText("You are invited");
    await button(page, "Join…").click();
    await button(page, "Join").click();
    await expect(pair).toContainText("Active");
    await pair.getByRole("button", { name: "Leave…" }).click();
    await button(page, "Leave for good").click();
    await expect(pair).toBeHidden();
  });
});
