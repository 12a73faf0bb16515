import { expect, type Page } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import { Code, type JointRun, type RunResult } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { alter, intercept } from "./support/calls";
import { addressOf, amountsUnder, createWallets, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { expectToFit, PHONE } from "./support/phone";
import {
  activity,
  button,
  card,
  chooseFile,
  download,
  fill,
  follow,
  heading,
} from "./support/steps";

const PRICES = "item,price\nbolt,19.99\nnut,5.25\nwasher,0.10\n";

async function proposeQuote(seller: string, buyer: string): Promise<string> {
  const parties = ["--party", `seller=${seller}`, "--party", `buyer=${buyer}`];
  return (await runAs<JointRun>(seller, "program", "propose", "quote", ...parties)).id;
}

async function join(page: Page, rows: string): Promise<void> {
  await button(page, `Join with ${rows}…`).click();
  await button(page, "Agree and join").click();
}

test("a quote is proposed, joined and paid once", async ({ page, open }, testInfo) => {
  test.slow();
  await createWallets("foundry", "joinery");
  await runAs("issuer", "issue", "joinery", "1000", "EUR");
  const prices = testInfo.outputPath("prices.csv");
  await writeFile(prices, PRICES);
  await open({ wallet: "joinery" });

  const id = await test.step("the buyer proposes it, and reads what it would reveal", async () => {
    await follow(page, "Programs");
    await page.getByRole("link", { name: /^quote Joint/ }).click();
    await expect(card(page, "What each role reveals and learns")).toContainText(
      /As seller.*public catalogue.*As buyer/,
    );
    await page.getByRole("combobox", { name: "Your role" }).selectOption("buyer");
    await fill(page, { Seller: "foundry" });
    await expectAccessible(page);
    await button(page, "Propose and invite").click();
    await expect(heading(page, "You are invited")).toBeVisible();

    await page.reload();
    await expect(card(page, "What you reveal and learn")).toContainText(
      /As buyer.*You learn total.*The buyer owes total.*can skew a result.*give an input away/,
    );
    await expect(card(page, "The program")).toContainText("sum(price * quantity)");
    await expect(page.getByRole("row", { name: "foundry" })).toContainText("Awaited");
    return page.url().split("/").at(-1) ?? "";
  });

  await test.step("a bad file is refused with its line, and a good one keeps its headings", async () => {
    await chooseFile(page, "order.csv", "SKU,Units\nnut,40\nbolt,5000\n");
    await expect(page.getByRole("alert")).toContainText(/no column "item".*"SKU", "Units"/);
    await button(page, "My file has other headings").click();
    await fill(page, { "Heading for item": "SKU", "Heading for quantity": "Units" });
    await expect(page.getByRole("alert")).toContainText(/line 3/i);
    await chooseFile(page, "order.csv", "SKU,Units\nnut,40\nscrew,3\n");
    await expect(page.getByRole("table", { name: "The first rows" })).toContainText("nut40");
    await expectAccessible(page);

    await button(page, "Join with 2 rows…").click();
    await expect(page.getByRole("dialog")).toContainText(await addressOf("foundry"));
    await expectAccessible(page);
    await button(page, "Agree and join").click();
    await expect(heading(page, "The run is under way")).toBeFocused();
    await expect(card(page, "The run is under way")).toContainText("resumes at the next unlock");
    await expectAccessible(page);
  });

  await test.step("an item that the catalogue lacks stops the wallet until it is corrected", async () => {
    const correct = async () => {
      await expect(card(page, "Your wallet has stopped")).toContainText(/line 3/i);
      await expectAccessible(page);
      await chooseFile(page, "order.csv", "SKU,Units\nnut,40\nbolt,3\n");
      await button(page, "My file has other headings").click();
      await fill(page, { "Heading for item": "SKU", "Heading for quantity": "Units" });
      await join(page, "2 rows");
    };
    const [{ outputs }] = await Promise.all([
      runAs<RunResult>("foundry", "program", "join", id, "--input", prices, "--yes"),
      correct(),
    ]);
    expect(outputs.total?.[0]).toBeCloseTo(269.97, 2);
    await expect(card(page, "Result")).toContainText(/total269\.97.*Error bound ±/);
    expect(await download(page, "Download CSV")).toMatch(/^output,group,.*\ntotal,,269\.97/);
  });

  await test.step("the buyer pays once, through a doubt and a lost answer", async () => {
    await expect(card(page, "What you owe")).toContainText(/Not paid269\.97 EUR/);
    await expectAccessible(page);
    await intercept(page, "page_pay_run", async (route, { assume_new }) => {
      const error = { code: Code.unseen, message: "the node has forgotten older payments" };
      if (!assume_new) return route.fulfill({ json: { error } });
      await route.fetch();
      return route.abort();
    });
    await button(page, "Pay…").click();
    await expect(page.getByRole("dialog")).toContainText(await addressOf("foundry"));
    await expectAccessible(page);
    await button(page, "Pay 269.97 EUR").click();
    await button(page, "It was not paid: pay it").click();
    await expect(card(page, "What you owe")).toContainText("taking longer than usual");
    await page.unrouteAll({ behavior: "wait" });
    await page.reload();
    await expect(card(page, "What you owe")).toContainText(/Paid269\.97.*The payment is paid/);
    await expect(button(page, "Pay…")).toBeHidden();
    expect(await amountsUnder("foundry", id)).toEqual(["269.97"]);
  });

  await test.step("the seller sees that the payment matches, and that another does not", async () => {
    await open({ wallet: "foundry" });
    await expect(activity(page, "+269.97 EUR")).toContainText("As its run says");
    await activity(page, "+269.97 EUR").click();
    await follow(page, "See the run");
    await expect(card(page, "What you are owed")).toContainText("the payment matches the result");
    await expect(button(page, "Pay…")).toBeHidden();
    await expectAccessible(page);

    await runAs("joinery", "pay", "foundry", "1", "EUR", "--ref", id, "--id", "extra");
    await expect(card(page, "What you are owed")).toContainText("come to 270.97 EUR");
    await follow(page, "Accounts");
    await expect(activity(page, "+1.00 EUR")).toContainText("Not as its run says");
  });

  await test.step("a long output is a table to search, on a phone too", async () => {
    const items = Array.from({ length: 100_000 }, (_, position) => `<b>item ${position}.`);
    await alter(page, "page_show_run", ({ result }) => {
      if (!result) return;
      result.groups.share = items;
      result.outputs.share = items.map((_, position) => (position === 0 ? null : position));
    });
    await page.setViewportSize(PHONE);
    await follow(page, "Programs");
    await card(page, "Your joint runs").getByRole("link", { name: "Done" }).click();
    const rows = card(page, "Result").getByRole("row");
    await expect(rows.nth(1)).toHaveText("<b>item 0.undefined");
    await page.getByLabel("Search share").fill("ITEM 99999");
    await expect(rows).toHaveText([/share/, "<b>item 99999.99,999"]);
    await expectToFit(page);
    await expectAccessible(page);
  });
});

test("an invitation is noticed, and declined", async ({ page, open }) => {
  await createWallets("quarry", "masonry");
  const id = await proposeQuote("quarry", "masonry");
  await page.setViewportSize(PHONE);
  await open({ wallet: "masonry" });
  const programs = page.getByRole("link", { name: "Programs", exact: true });
  await button(page, "More").click();
  await expect(programs).toHaveAccessibleDescription("1 invitation");
  await expect(page.getByRole("link", { name: "See the invitation" })).toBeVisible();
  await programs.click();
  const invitation = page.getByRole("link", { name: /^quote with quarry.*You are invited$/ });
  await expect(invitation).toBeVisible();
  await expectAccessible(page);
  await invitation.click();

  await button(page, "Decline…").click();
  await expectToFit(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "Decline…")).toBeFocused();
  await page.keyboard.press("Enter");
  await button(page, "Decline for good").click();
  await expect(heading(page, "The run has ended without a result")).toBeFocused();
  await expect(page.getByRole("alert")).toContainText(/masonry.*declined it/);
  await button(page, "More").click();
  await expect(programs).toHaveAccessibleDescription("");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(programs).toBeHidden();
  expect(await runAs("quarry", "program", "show", id)).toMatchObject({ status: "failed" });
});
