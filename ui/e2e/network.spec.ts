import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { card, follow } from "./support/steps";

test("the network's view shows its operators, and charts a payment", async ({ page, open }) => {
  await open({ wallet: "bob" });
  await follow(page, "Network");
  await expect(page.getByText("This is a development network")).toBeVisible();
  await expect(card(page, "Validators").getByRole("cell")).toHaveCount(1);
  await expect(card(page, "Executors").getByText("CPU", { exact: true })).toHaveCount(3);
  await expect(card(page, "Open proposals")).toContainText("nothing to vote on");

  const finalBlock = card(page, "Finality and the queue").getByRole("definition").first();
  const before = await finalBlock.innerText();
  await runAs("alice", "pay", "bob", "1", "EUR");
  await expect(finalBlock).not.toHaveText(before);
  await expect(card(page, "Throughput").getByRole("img", { name: "the most was" })).toBeVisible();
  await expect(card(page, "Latency").getByRole("img", { name: "the most was" })).toBeVisible();
  await expectAccessible(page);
});
