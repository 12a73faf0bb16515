import { expect, type Page } from "@playwright/test";
import type { LocalWallet, Payment } from "../src/service/generated";
import { tacit } from "./support/cli";
import { dayThatBeginsAt, daysAfter, written } from "./support/days";
import { addressOf, centsOf, createWallets, euros, NODE, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { confirm, expectUsable, finishDialog, reviewWeeklyOrder, row } from "./support/lists";
import type { Service } from "./support/service";
import { account, button, card, chooseFile, download, fill, follow } from "./support/steps";

const STAFF = ["Amara", "Boris", "Chloe", "Dmitri", "Elif"];
const PAYEES = [...STAFF, "Landlord", "Insurer"];

// Amounts are in cents. Each wage is another, so that no mix-up of lines can go unnoticed.
const WAGES = Array.from({ length: 200 }, (_, number) => ({
  payee: STAFF[number % STAFF.length] ?? "",
  cents: 10_000 + 37 * number,
  ref: `WAGE-${number + 1}`,
}));
const PAYROLL = sum(WAGES.map(({ cents }) => cents));
const [CAPITAL, PREMIUM, RENT, INVOICE] = [4_000_000, 45_050, 70_000, 123_456];

/** Several times what it takes to approve the dated payments. The payroll is paid in the rest. */
const UNTIL_TOMORROW_MS = 90_000;
const PAYING = { timeout: 600_000 };

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

function decimal(cents: number): string {
  return (cents / 100).toFixed(2);
}

function walletOf(contact: string): string {
  return `payee-${contact.toLowerCase()}`;
}

/** Makes the joint account `firm`, which Olga and Omar own, and for which Clara prepares. */
async function foundFirm(home: string): Promise<void> {
  const run = <T>(...words: string[]) => tacit<T>(home, "--node", NODE, ...words);
  const people = ["clara", "olga", "omar"];
  for (const name of people) await run("wallet", "new", name);
  await Promise.all(people.map((name) => run("--wallet", name, "register")));
  const owners = ["--threshold", "2", "--signer", "olga", "--signer", "omar"];
  const { address } = await run<LocalWallet>("wallet", "new", "firm", ...owners);

  const asOwner = (owner: string, ...words: string[]) =>
    run("--wallet", "firm", "--as", owner, ...words);
  for (const words of [["register"], ["delegate", "add", "clara", "--upkeep"]]) {
    const refusal = await asOwner("olga", ...words).catch((error: unknown) => error);
    const { proposal } = JSON.parse((refusal as { stdout: string }).stdout) as { proposal: string };
    for (const owner of ["olga", "omar"]) await asOwner(owner, "joint", "approve", proposal);
  }
  await runAs("issuer", "issue", address, decimal(CAPITAL), "EUR");
}

async function submitFile(page: Page, action: string): Promise<void> {
  await confirm(page, action, "Submit");
  await expect(card(page, "File accepted")).toContainText("It waits for approvals");
}

async function openList(page: Page, title: string): Promise<void> {
  await follow(page, "Approvals");
  await card(page, "Waiting for you").getByRole("link", { name: title }).click();
}

async function approve(page: Page, title: string, approvals: string): Promise<void> {
  await openList(page, title);
  await confirm(page, "Approve…", "Approve");
  await expect(card(page, title)).toContainText(approvals);
  await expect(button(page, "Approve…")).toBeHidden();
}

/** The rows of a CSV file, without their quotes. No cell here has a comma. */
async function downloadRows(page: Page, name: string): Promise<string[]> {
  return (await download(page, name)).replaceAll('"', "").trim().split("\n");
}

function received(contact: string): Promise<Payment[]> {
  return runAs<Payment[]>(walletOf(contact), "history", "EUR");
}

test("a finance team's month", async ({ page, open }, testInfo) => {
  test.setTimeout(1_200_000);
  const home = testInfo.outputPath("home");
  await Promise.all([foundFirm(home), createWallets(...PAYEES.map(walletOf))]);

  let service: Service | undefined;
  /** Stops the service, and starts it anew for one person. */
  async function startAs(person: string, zone?: string) {
    await service?.stop();
    service = await open({ home, node: NODE, wallet: "firm", as: person, zone });
  }

  await test.step("Clara imports the contacts", async () => {
    await startAs("clara");
    const lines = PAYEES.map(async (name) => `${name},${await addressOf(walletOf(name))}`);
    await follow(page, "Pay", "Contacts");
    await button(page, "Import contacts").click();
    await chooseFile(
      page,
      "payees.csv",
      ["name,address", ...(await Promise.all(lines))].join("\n"),
    );
    await button(page, "Import 7 contacts").click();
    await button(page, "Done").click();
    await expect(card(page, "Contacts").getByRole("listitem")).toHaveCount(7);
  });

  await test.step("she prepares a payroll of 200 lines, which she cannot approve", async () => {
    const lines = WAGES.map(({ payee, cents, ref }) => `${payee},${decimal(cents)},EUR,${ref}`);
    await follow(page, "Payment file");
    await chooseFile(page, "payroll.csv", ["payee,amount,asset,ref", ...lines].join("\n"));
    await submitFile(page, "Submit 200 payments for approval");
    await page.getByRole("link", { name: /^See list-\d+ in Approvals$/ }).click();
    await expect(card(page, "payroll.csv")).toContainText("0 of 2");
    await expect(button(page, "Approve…")).toBeHidden();
  });

  const tomorrow = dayThatBeginsAt(Date.now() + UNTIL_TOMORROW_MS);
  const { zone, day } = tomorrow;

  await test.step("she prepares a dated line and a standing order for tomorrow", async () => {
    await startAs("clara", zone);
    const line = `Insurer,${decimal(PREMIUM)},EUR,PREMIUM,${day}`;
    await follow(page, "Pay", "Payment file");
    await chooseFile(page, "premium.csv", `payee,amount,asset,ref,payment date\n${line}`);
    await page.getByLabel("Pay each on its day").check();
    await submitFile(page, "Submit 1 payment for approval");

    const days = { "First day": day, "Last day": daysAfter(day, 21) };
    await reviewWeeklyOrder(page, {
      To: "Landlord",
      Amount: decimal(RENT),
      Reference: "RENT",
      ...days,
    });
    await finishDialog(page, "Submit for approval");
    await expect(row(page, "RENT")).toContainText("Needs approval");
  });

  await test.step("Olga approves each list once, which pays nothing", async () => {
    await startAs("olga", zone);
    const link = page.getByRole("link", { name: "Approvals", exact: true });
    await expect(link).toHaveAccessibleDescription("3 waiting lists");
    for (const title of ["premium.csv", "Standing order: RENT", "payroll.csv"]) {
      await approve(page, title, "1 of 2");
    }
    await expect(link).not.toHaveAccessibleDescription(/waiting/);
  });

  await test.step("Omar approves the dated payments, which wait for their day", async () => {
    await startAs("omar", zone);
    for (const title of ["premium.csv", "Standing order: RENT"])
      await approve(page, title, "2 of 2");
    await follow(page, "Scheduled");
    await expect(row(page, written(day))).toContainText(["Scheduled", "Scheduled"]);
    for (const payments of await Promise.all(["Insurer", "Landlord", "Amara"].map(received))) {
      expect(payments).toEqual([]);
    }
  });

  await test.step("after a restart, he reviews the payroll and approves it", async () => {
    await startAs("omar", zone);
    await follow(page, "Approvals");
    await expect(row(page, "payroll.csv")).toContainText("Waits for you");
    await expectUsable(page);
    await openList(page, "payroll.csv");
    const summary = card(page, "payroll.csv");
    await expect(summary).toContainText(euros(PAYROLL));
    await expect(summary).toContainText(/New payees\s*5.*Prepared by\s*clara.*1 of 2\s*olga/);
    await expect(row(page, "WAGE-")).toHaveCount(100);
    await button(page, "Next").click();
    await expect(row(page, "WAGE-").last()).toContainText("WAGE-200");
    await page.getByLabel("Search this list").fill("wage-200");
    await expect(row(page, "WAGE-")).toHaveCount(1);
    await expectUsable(page);
    await confirm(page, "Approve…", "Approve");
  });

  await test.step("the payroll is paid", async () => {
    await expect(card(page, "payroll.csv")).toContainText("Finished", PAYING);
    for (const name of STAFF) {
      const wages = WAGES.filter(({ payee }) => payee === name).map(({ cents }) => cents);
      await expect.poll(() => centsOf(walletOf(name))).toBe(sum(wages));
    }
  });

  await test.step("a request is paid and matched", async () => {
    await follow(page, "Requests", "New request");
    await fill(page, { Reference: "INV-1", Amount: decimal(INVOICE) });
    await button(page, "Make request").click();
    await expect(card(page, "What you asked for")).toContainText("Open");
    const link = await page.getByLabel("Link", { exact: true }).inputValue();
    await runAs("alice", "pay", "--request", link, "--yes");
    await follow(page, "All requests");
    await expect(row(page, "INV-1")).toContainText("Paid");
  });

  await test.step("the dated line and the standing order are paid on their day", async () => {
    await follow(page, "Scheduled");
    await expect(row(page, "RENT")).toHaveCount(3, PAYING);
    await expect(row(page, "PREMIUM")).toBeHidden();
    await expect(row(page, "RENT").first()).toContainText(written(daysAfter(day, 7)));
    for (const [payee, cents] of Object.entries({ Insurer: PREMIUM, Landlord: RENT })) {
      const payments = await received(payee);
      expect(payments.map(({ amount }) => amount)).toEqual([decimal(cents)]);
      expect(Date.parse(payments[0]?.time ?? "")).toBeGreaterThanOrEqual(tomorrow.start);
    }
  });

  await test.step("the record says who prepared and approved each wage", async () => {
    await follow(page, "Approvals");
    const record = await downloadRows(page, "Export the record");
    const wages = record.filter((line) => /clara.*olga.*omar.*,WAGE-\d+,.*,paid,/.test(line));
    expect(wages).toHaveLength(200);
  });

  await test.step("the statement adds up", async () => {
    const closing = CAPITAL + INVOICE - PAYROLL - PREMIUM - RENT;
    await follow(page, "Accounts");
    await expect(account(page, "EUR")).toContainText(euros(closing));
    await expect(account(page, "EUR")).toContainText("Nothing pending");
    await button(page, "Statement").click();
    const [, ...rows] = await downloadRows(page, "Download");
    const entries = rows.map((line) => {
      const [, , , amount = "", balance = "", , , , , ref] = line.split(",");
      return { ref, cents: Number(amount.replace(".", "")), balance };
    });
    expect(
      entries
        .slice(1, -1)
        .map(({ ref, cents }) => `${ref} ${cents}`)
        .sort(),
    ).toEqual(
      [
        ` ${CAPITAL}`,
        `INV-1 ${INVOICE}`,
        `PREMIUM ${-PREMIUM}`,
        `RENT ${-RENT}`,
        ...WAGES.map(({ ref, cents }) => `${ref} ${-cents}`),
      ].sort(),
    );
    expect([entries.at(0)?.balance, entries.at(-1)?.balance]).toEqual(["0.00", decimal(closing)]);
  });
});
