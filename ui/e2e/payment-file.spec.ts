import { expect, type Page } from "@playwright/test";
import type { FileReport } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { intercept } from "./support/calls";
import { amountsUnder, refresh, runAs, statusesUnder } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, chooseFile, follow } from "./support/steps";

const FAULTY = `payee,amount,ref
bob,10.00,payroll
nobody,20.00,payroll
carol,a lot,payroll
`;

const MENDED = `Payee;Amount;Reference
bob;10,00;payroll
carol;1.020,50;payroll
carol;30,00;bonus
`;

const NEXT_MONTH = `payee,amount,ref
bob,10.00,payroll
carol,1025.50,payroll
carol,30.00,prize
bob,0.40,travel
`;

const IBAN = "DE77370400440000001002";

async function nameRun(page: Page, name: string) {
  await page.getByLabel("Name of the new run").fill(name);
  await button(page, "Check the new run").click();
}

test("a file's problems show by line, and the mended file is paid once", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await follow(page, "Pay", "Payment file");
  await page.getByLabel("Asset for lines that name none").selectOption("EUR");

  await test.step("a faulty file cannot be paid", async () => {
    await chooseFile(page, "payroll.csv", FAULTY);
    const problems = page.getByRole("alert").getByRole("listitem");
    await expect(problems).toHaveText([/^Line 3: /, /^Line 4: /]);
    await expect(button(page, /^Pay \d/)).toBeHidden();
    await expectAccessible(page);
  });

  await test.step("each line is followed to its end, through a reload", async () => {
    await chooseFile(page, "payroll.csv", MENDED);
    await button(page, "Pay 3 payments").click();
    await expect(page.getByRole("dialog")).toContainText("1,060.50 EUR");
    await button(page, "Pay now").dblclick();
    await expect(page.getByRole("progressbar")).toBeVisible();
    await page.reload();
    await expect(card(page, "File paid")).toContainText("3 of 3 payments paid");
    await expect(page.getByRole("cell", { name: /^(Paid|Settled)$/ })).toHaveCount(3);
    await expectAccessible(page);
  });

  await test.step("paying it again takes a new name", async () => {
    await button(page, "Choose a file").click();
    await chooseFile(page, "payroll-copy.csv", MENDED);
    await expect(page.getByText("Everything in this file has been paid")).toBeVisible();
    await expect(page.getByRole("cell", { name: /^Paid before .*\d:\d\d/ })).toHaveCount(3);
    await expect(button(page, /^Pay \d/)).toBeHidden();
    await button(page, "Pay it again…").click();
    await nameRun(page, "next month");
    await expect(button(page, "Pay 3 payments")).toBeVisible();
  });

  await test.step("that name does not carry over to another file", async () => {
    await chooseFile(page, "next-month.csv", NEXT_MONTH);
    await expect(page.getByText("3 lines may have been paid before")).toBeVisible();
    await expect(page.getByText("next month")).toBeHidden();
    await expect(button(page, /^Pay \d/)).toBeHidden();
  });

  const doubts = page.getByRole("list", { name: "Lines to decide" }).getByRole("listitem");

  await test.step("each doubtful line stands beside the earlier payment", async () => {
    await expect(doubts).toHaveText([
      /^Line 2.*10\.00 EUR.*Earlier payment.*\d:\d\d.*10\.00 EUR/,
      /^Line 3.*1,025\.50 EUR.*Earlier payment.*1,020\.50 EUR/,
      /^Line 4.*prize.*Earlier payment.*bonus/,
    ]);
    await expectAccessible(page);
  });

  await test.step("one answer pays them all, or leaves them all out", async () => {
    await button(page, "Pay them too…").click();
    await nameRun(page, "February");
    await expect(button(page, "Pay 4 payments")).toBeVisible();
    await button(page, "Undo my answers").click();
    await button(page, "Leave them out").click();
    await expect(button(page, "Pay 1 payment")).toBeVisible();
    await button(page, "Undo my answers").click();
    await expect(button(page, /^Pay \d/)).toBeHidden();
  });

  await test.step("paying one line again pays no other again", async () => {
    await doubts.nth(0).getByLabel("Pay it").click();
    await nameRun(page, "February");
    await expect(button(page, "Pay 2 payments")).toBeVisible();
    await doubts.nth(2).getByLabel("Pay it").check();
    await button(page, "Pay 3 payments").click();
    await button(page, "Pay now").click();
    await expect(card(page, "File paid")).toContainText("3 of 3 payments paid, 1 line left out");
  });

  await test.step("loaded again with no name, it is known as that run", async () => {
    await button(page, "Choose a file").click();
    await chooseFile(page, "next-month.csv", NEXT_MONTH);
    await expect(page.getByText("It is the run named “February”")).toBeVisible();
    await expect(page.getByRole("cell", { name: /^Paid before/ })).toHaveCount(3);
  });

  expect(await amountsUnder("bob", "payroll")).toEqual(["10.00", "10.00"]);
  expect(await amountsUnder("carol", "payroll")).toEqual(["1020.50"]);
  expect(await amountsUnder("carol", "bonus")).toEqual(["30.00"]);
  expect(await amountsUnder("carol", "prize")).toEqual(["30.00"]);
  expect(await amountsUnder("bob", "travel")).toEqual(["0.40"]);
});

test("a line that loses its node is not paid, and can be finished", async ({
  page,
  open,
  relay,
}) => {
  await refresh("alice");
  await open({ wallet: "alice", node: relay.url, timeout: 8 });
  await follow(page, "Pay", "Payment file");
  await chooseFile(page, "last.csv", "payee,amount,asset,ref\nbob,14.00,EUR,last-line\n");
  await button(page, "Pay 1 payment").click();
  await Promise.all([relay.cutAtSubmission(), button(page, "Pay now").click()]);
  await expect(card(page, "The file is not fully paid")).toContainText("may still be paid");
  await expectAccessible(page);
  expect(await statusesUnder("alice", "last-line")).toEqual(["unsent"]);

  relay.restore();
  await button(page, "Check it again").click();
  await expect(page.getByText("This list was started before")).toBeVisible();
  await button(page, "Pay 1 payment").click();
  await button(page, "Pay now").click();
  await expect(card(page, "File paid")).toContainText("1 of 1 payment paid");
  expect(await amountsUnder("bob", "last-line")).toEqual(["14.00"]);
});

test("a name that is not the contact's needs confirming", async ({ page, open }) => {
  await runAs("alice", "contact", "add", "Nord & Süd GmbH", "carol", "--iban", IBAN);
  try {
    await open({ wallet: "alice" });
    await follow(page, "Pay", "Payment file");
    await chooseFile(page, "invoice.csv", `payee,iban,amount,asset\nWest AG,${IBAN},15.00,EUR\n`);
    const doubts = page.getByRole("list", { name: "Lines to decide" });
    await expect(doubts).toContainText(/(carol|Nord & Süd GmbH)In the file: West AG/);
    await expect(button(page, /^Pay \d/)).toBeHidden();
    await button(page, "Accept these names").click();
    await expect(button(page, "Pay 1 payment")).toBeVisible();
  } finally {
    await runAs("alice", "contact", "remove", "Nord & Süd GmbH");
  }
});

// The development network's nodes are archives, so this adds the question to the service's report.
test("a wallet that cannot see far enough back asks before it pays", async ({ page, open }) => {
  await intercept(page, "wallet_check_file", async (route, { assume_new }) => {
    if (assume_new) return route.fallback();
    const { result } = (await (await route.fetch()).json()) as { result: FileReport };
    const unseen = "this node lacks the payments up to 1 March";
    const problems = [{ line: null, message: unseen, question: true }];
    return route.fulfill({ json: { result: { ...result, unseen, problems } } });
  });
  await open({ wallet: "alice" });
  await follow(page, "Pay", "Payment file");
  await chooseFile(page, "old.csv", "payee,amount,asset\nbob,16.00,EUR\n");
  await expect(page.getByText("This node lacks the payments up to 1 March.")).toBeVisible();
  await expect(button(page, /^Pay \d/)).toBeHidden();
  await button(page, "It was not paid before").click();
  await expect(button(page, "Pay 1 payment")).toBeVisible();
});
