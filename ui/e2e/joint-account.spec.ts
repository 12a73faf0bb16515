import { expect, type Page } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import type { Balance } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { amountsUnder, createWallets, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { confirm, expectUsable, finishDialog } from "./support/lists";
import { button, card, chooseFile, download, fill, follow, heading, review } from "./support/steps";

async function unlockAs(page: Page, owner: string): Promise<void> {
  await page.getByLabel("Wallet", { exact: true }).selectOption("strongbox");
  await page.getByLabel("Act as").selectOption(owner);
  await button(page, "Unlock").click();
}

test("a joint account is created, and its owners approve its calls", async ({
  page,
  open,
}, testInfo) => {
  test.slow();
  await createWallets("ines", "otto");
  await open({});

  await test.step("an unknown owner is refused before any phrase is shown", async () => {
    await button(page, "Create a wallet").click();
    await page.getByLabel("Joint account").check();
    await fill(page, { "Wallet name": "strongbox", "Owner 1": "ines", "Owner 2": "nobody" });
    await button(page, "Continue").click();
    await expect(page.getByRole("alert")).toContainText("nobody");
    await expectAccessible(page);
  });

  await test.step("create it", async () => {
    await fill(page, { "Owner 2": "otto" });
    await button(page, "Continue").click();
    await expect(heading(page, "Write down your recovery phrase")).toBeVisible();
    const words = await page.getByRole("listitem").allTextContents();
    await button(page, "I have written them down").click();
    const labels = await page.locator("label").allTextContents();
    const wordOf = (label: string) => words[Number(label.replace("Word ", "")) - 1] ?? "";
    await fill(page, Object.fromEntries(labels.map((label) => [label, wordOf(label)])));
    await button(page, "Create wallet").click();
    await expect(page.getByText("The wallet strongbox is now on this computer")).toBeVisible();
    await expectAccessible(page);
  });

  await test.step("register it, with an approval that is first cancelled", async () => {
    await unlockAs(page, "ines");
    await button(page, "Register").click();
    const proposal = await download(page, "Download proposal");
    const opened = card(page, "Approve a proposal");
    await chooseFile(page, "proposal.json", proposal);
    await expect(opened).toContainText("Register the account.");
    await button(page, "Approve").click();
    await expect(opened).toContainText("1 of 2");
    await expectAccessible(page);
    await button(page, "Cancel the proposal").click();
    await expect(opened).toContainText("approvals are deleted");

    await chooseFile(page, "proposal.json", proposal);
    await expect(opened).toContainText("0 of 2");
    await button(page, "Approve").click();
    await expect(opened).toContainText("You have approved this");
    await button(page, "Use another wallet").click();
    await unlockAs(page, "otto");
    await chooseFile(page, "proposal.json", proposal);
    await button(page, "Approve").click();
    await expect(page.getByRole("banner")).toContainText("Acting as otto");
  });

  await test.step("a withdrawal waits for both owners", async () => {
    await runAs("issuer", "issue", "strongbox", "30", "EUR");
    const file = testInfo.outputPath("proposal.json");
    await follow(page, "Deposits", "Withdraw");
    await fill(page, { Amount: "10" });
    await page.getByLabel("Asset").selectOption("EUR");
    await button(page, "Review").click();
    await button(page, "Withdraw 10.00 EUR").click();

    // Money that has just arrived may first need a seal, and does need a refresh.
    for (let isWithdrawal = false; !isWithdrawal;) {
      await writeFile(file, await download(page, "Download proposal"));
      await runAs("strongbox", "--as", "ines", "joint", "approve", file);
      await follow(page, "Approvals");
      await page.getByLabel("Proposal file").setInputFiles(file);
      await button(page, "Approve").click();
      const opened = card(page, "Approve a proposal");
      await expect(opened).toContainText("That was the last approval");
      isWithdrawal = (await opened.innerText()).includes("Withdraw 10.00 EUR");
      await follow(page, "Deposits", "Withdraw");
      if (!isWithdrawal) await button(page, "Continue").click();
    }
    await expect
      .poll(() => runAs<Balance>("strongbox", "balance", "EUR"))
      .toMatchObject({ total: "20.00", public: "10.00" });
    await expect(button(page, "Download proposal")).toBeHidden();
  });

  async function submitPayment(ref: string): Promise<string> {
    await review(page, { To: "bob", Amount: "4", Reference: ref });
    await button(page, "Pay 4.00 EUR").click();
    await expect(heading(page, "The payment waits for approvals")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("link", { name: /^See list-\d+ in Approvals$/ }).click();
    await expect(card(page, ref)).toContainText("Waits for you");
    return page.url().replace(/.*\//, "");
  }

  await test.step("a payment that one of the two owners rejects is not made", async () => {
    const list = await submitPayment("refused-fee");
    await runAs("strongbox", "--as", "ines", "approvals", "reject", list);
    await expect(card(page, "refused-fee")).toContainText(/Rejected by\s*ines/);
    await expect(card(page, "Its payments")).toContainText("Cancelled");
    await expect(button(page, "Approve…")).toBeHidden();
  });

  await test.step("its preparer withdraws another", async () => {
    await submitPayment("withdrawn-fee");
    await confirm(page, "Withdraw…", "Withdraw");
    await expect(page.getByText("Nothing waits for your approval")).toBeVisible();
  });

  await test.step("a payment that both approve is made, with no file", async () => {
    const list = await submitPayment("agreed-fee");
    await runAs("strongbox", "--as", "ines", "approvals", "approve", list, "--yes");
    await expect(card(page, "agreed-fee")).toContainText("1 of 2");
    await confirm(page, "Approve…", "Approve");
    await expect(card(page, "agreed-fee")).toContainText("Finished");
    expect(await amountsUnder("bob", "agreed-fee")).toEqual(["4.00"]);
    expect(await amountsUnder("bob", "refused-fee")).toEqual([]);
    expect(await amountsUnder("bob", "withdrawn-fee")).toEqual([]);
  });

  await test.step("an owner is warned of a payment like that one", async () => {
    await submitPayment("agreed-fee");
    await expect(card(page, "Its payments")).toContainText("Doubtful");
    await button(page, "Approve…").click();
    await expect(page.getByRole("dialog")).toContainText("It may pay something twice");
    await expectUsable(page);
    await finishDialog(page, "Approve all the same");
    await expect(card(page, "agreed-fee")).toContainText("1 of 2");
  });
});
