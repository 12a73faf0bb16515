import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { amountsUnder } from "./support/devnet";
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
    await expect(button(page, /^Pay \d/)).toBeHidden();
    await chooseFile(page, "next-month.csv", MENDED.replace("bonus", "prize"));
    await expect(page.getByText("Some lines were paid before")).toBeVisible();
    await button(page, "Pay it again…").click();
    await page.getByLabel("Name of the new run").fill("next month");
    await button(page, "Check the new run").click();
    await expect(button(page, "Pay 3 payments")).toBeVisible();
  });

  expect(await amountsUnder("bob", "payroll")).toEqual(["10.00"]);
  expect(await amountsUnder("carol", "payroll")).toEqual(["1020.50"]);
  expect(await amountsUnder("carol", "bonus")).toEqual(["30.00"]);
});
