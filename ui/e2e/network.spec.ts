import { expect } from "@playwright/test";
import type { Stall } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { alter } from "./support/calls";
import { tacit } from "./support/cli";
import { NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { card, follow } from "./support/steps";

test("the network's view shows its operators, and charts a payment", async ({ page, open }) => {
  await open({ wallet: "bob" });
  await follow(page, "Network");
  await expect(page.getByText("This is a development network")).toBeVisible();
  await expect(card(page, "Validators").getByRole("cell")).toHaveCount(2);
  await expect(card(page, "Validators")).toContainText("Making blocks");
  await expect(card(page, "Executors").getByText("CPU", { exact: true })).toHaveCount(3);
  await expect(card(page, "Open motions")).toContainText("nothing to vote on");

  const finalBlock = card(page, "Finality and the queue").getByRole("definition").first();
  const before = await finalBlock.innerText();
  await runAs("alice", "pay", "bob", "1", "EUR");
  await expect(finalBlock).not.toHaveText(before);
  await expect(card(page, "Throughput").getByRole("img", { name: "the most was" })).toBeVisible();
  await expect(card(page, "Latency").getByRole("img", { name: "the most was" })).toBeVisible();
  await expectAccessible(page);
});

// The shared network must go on, so the answers are altered. The system tests stop a real one.
test("every view warns while finality or settlement has stopped", async ({ page, open }) => {
  let stalls: Stall[] = [
    { kind: "finality", title: "Finality has stopped", message: "The block is 3 minutes old." },
    { kind: "settlement", title: "Settlement has stopped", message: "It has waited 45 seconds." },
  ];
  await alter(page, "page_state", ({ node }) => {
    if (node) node.stalls = stalls;
  });
  await alter(page, "page_network", ({ validators }) => {
    for (const each of validators)
      Object.assign(each, { active: false, last_block_age_seconds: 200 });
  });
  await open({ wallet: "bob" });
  for (const view of ["Accounts", "Pay", "Network"]) {
    await follow(page, view);
    for (const { title, message } of stalls) {
      await expect(page.getByRole("status").filter({ hasText: title })).toContainText(message);
    }
  }
  await expect(page.getByRole("banner")).toContainText("Stalled");
  await expect(card(page, "Finality and the queue")).toContainText("Not being settled");
  await expect(card(page, "Validators")).toContainText("No recent block");
  await expect(card(page, "Validators")).toContainText("3 minutes ago");
  await expectAccessible(page);

  stalls = [];
  await expect(page.getByRole("banner")).toContainText("Connected");
  await expect(page.getByText("has stopped")).toHaveCount(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a wallet that cannot sign calls no executor dead", async ({ page, open }, testInfo) => {
  const [home, copy] = [testInfo.outputPath("home"), testInfo.outputPath("copy")];
  await runAs("bob", "wallet", "export", copy, "--view-only");
  await tacit(home, "wallet", "import", "books", copy);
  await open({ home, wallet: "books", node: NODE });
  await follow(page, "Network");
  await expect(card(page, "Executors").getByText("Cannot tell")).toHaveCount(3);
  await expect(page.getByText("No answer")).toBeHidden();
});
