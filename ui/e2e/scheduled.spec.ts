import { expect } from "@playwright/test";
import type { Method, Params } from "../src/service/call";
import { dayThatBeginsAt, daysAfter, written } from "./support/days";
import { amountsUnder, createWallets, HOME, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { confirm, expectUsable, finishDialog, reviewWeeklyOrder, row } from "./support/lists";
import { startService } from "./support/service";
import { account, button, card, chooseFile, fill, follow } from "./support/steps";

test("scheduled payments are forecast, changed and cancelled", async ({ page, open }) => {
  test.slow();
  // The day has just begun, so that it cannot end during the test.
  const { zone, day: today } = dayThatBeginsAt(Date.now() - 60_000);
  const [soon, later] = [daysAfter(today, 3), daysAfter(today, 10)];
  await createWallets("planner");
  await runAs("issuer", "issue", "planner", "100", "EUR");
  await open({ wallet: "planner", zone });
  const banner = page.getByRole("alert").filter({ hasText: "need attention" });

  await test.step("a file's later lines are kept only on the user's word", async () => {
    const lines = ["bob,10,plan-now,", `bob,60,plan-soon,${soon}`, `carol,50,plan-later,${later}`];
    await follow(page, "Pay", "Payment file");
    await page.getByLabel("Asset for lines that name none").selectOption("EUR");
    await chooseFile(page, "plan.csv", ["payee,amount,ref,payment date", ...lines].join("\n"));
    await expect(page.getByText("The file has 2 lines for a later day")).toBeVisible();
    await expect(button(page, /^Pay \d/)).toBeHidden();
    await page.getByLabel("Leave them out").check();
    await expect(button(page, "Pay 1 payment")).toBeVisible();
    await page.getByLabel("Pay each on its day").check();
    await expectUsable(page);
    await confirm(page, "Pay 1 now and schedule 2", "Pay and schedule");
    await expect(card(page, "File accepted")).toContainText("1 of 3 payments paid, 2 listed");
    await expect(card(page, "File accepted")).toContainText("It is approved");
    await expectUsable(page);
  });

  await test.step("the forecast names the day on which the money runs out", async () => {
    await follow(page, "Scheduled", "Forecast");
    await expect(page.getByText(`Your EUR runs out on ${written(later)}`)).toBeVisible();
    await expect(row(page, written(soon))).toContainText(/60\.00 EUR.*30\.00 EUR/);
    await expect(row(page, written(later))).toContainText("Short by 20.00 EUR");
    await expectUsable(page);
  });

  await test.step("a line is changed, and another is cancelled by keyboard", async () => {
    await follow(page, "Payments");
    await button(page, /^Change 60\.00/).click();
    await fill(page, { "Amount in EUR": "35", Day: daysAfter(today, 4) });
    await expectUsable(page);
    await finishDialog(page, "Save");
    await expect(row(page, "plan-soon")).toContainText(written(daysAfter(today, 4)));
    await expect(row(page, "plan-soon")).toContainText("35.00 EUR");
    await expect(page.getByText("runs out")).toBeHidden();

    await button(page, /^Cancel 50\.00/).press("Enter");
    await expect(button(page, "Keep it")).toBeFocused();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect(page.locator(":focus")).toContainText(/to carol on .* is cancelled/);
    await expect(row(page, "plan-later")).toBeHidden();
  });

  await test.step("a payment that cannot be made says so in every view", async () => {
    await reviewWeeklyOrder(page, {
      To: "bob",
      Amount: "500",
      Reference: "plan-rent",
      "First day": today,
    });
    await expectUsable(page);
    await button(page, "Change").click();
    await expect(page.getByLabel("To", { exact: true })).toBeFocused();
    await expectUsable(page);
    await button(page, "Review").click();
    await finishDialog(page, "Set it up");
    await follow(page, "Accounts");
    await banner.getByRole("link", { name: "See what is wrong" }).click();
    await expect(row(page, "plan-").first()).toContainText(/plan-rent.*Late.*does not cover it/);
    await page.getByLabel("Search scheduled payments").fill(today);
    await expect(row(page, "plan-")).toHaveCount(1);
    await expectUsable(page);
  });

  await test.step("the standing order is changed to what can be paid, and then ended", async () => {
    await follow(page, "Standing orders");
    await button(page, /^Change the order/).click();
    await fill(page, { "Amount in EUR": "5" });
    await finishDialog(page, "Save");
    await expect(row(page, "plan-rent")).toContainText(written(daysAfter(today, 7)));
    await expect(banner).toBeHidden();
    await expectUsable(page);
    await confirm(page, /^Cancel the order of/, "Cancel the order");
    await expect(page.getByText("No standing orders")).toBeVisible();
  });

  expect(await amountsUnder("bob", "plan-now")).toEqual(["10.00"]);
  expect(await amountsUnder("bob", "plan-rent")).toEqual(["5.00"]);
  expect(await amountsUnder("bob", "plan-soon")).toEqual([]);
});

test("what a token schedules waits for the account's owner", async ({ page, open }) => {
  await createWallets("automated");
  await runAs("issuer", "issue", "automated", "20", "EUR");
  await runAs("automated", "pay", "bob", "2", "EUR", "--ref", "token-first");
  const grant = ["token", "add", "erp", "--daily-limit", "1", "EUR"];
  const { token } = await runAs<{ token: string }>("automated", ...grant);
  await open({ wallet: "automated" });
  const link = page.getByRole("link", { name: "Approvals", exact: true });
  await expect(account(page, "EUR")).toBeVisible();
  await expect(link).toBeHidden();

  const serve = ["serve", "--listen=127.0.0.1:0"];
  const api = await startService({ home: HOME, wallet: "automated" }, serve);
  const callAsProgram = <M extends Method>(method: M, params: Params<M>) =>
    page.request.post(api.origin, {
      headers: { Authorization: `Bearer ${token}` },
      data: { jsonrpc: "2.0", id: 1, method, params },
    });
  try {
    await test.step("its file is reviewed and approved", async () => {
      const day = daysAfter(new Date().toISOString().slice(0, 10), 5);
      const lines = [`a,bob,3,token-second,${day}`, `b,carol,4,token-third,${day}`];
      const content = btoa(["id,payee,amount,ref,payment date", ...lines].join("\n"));
      const file = { content, asset: "EUR", file_name: "erp.csv" };
      await callAsProgram("wallet_pay_file", { ...file, schedule: true });
      await expect(link).toHaveAccessibleDescription("1 waiting list");
      await follow(page, "Approvals", "erp.csv");
      await expect(row(page, "token-third")).toContainText("New payee");
      await page.getByLabel("Changed (1)").check();
      await expect(row(page, "token-")).toHaveText([/token-second.*Last paid 2\.00.EUR/]);
      await expectUsable(page);
      await confirm(page, "Approve…", "Approve");
      await expect(row(page, "token-")).toContainText("Scheduled");
    });

    await test.step("its change is rejected, and the old line stays", async () => {
      await callAsProgram("wallet_change_scheduled", { id: "a", amount: "9" });
      await follow(page, "Scheduled");
      await page.getByRole("link", { name: /^Review 9\.00/ }).click();
      await expect(card(page, "Payments that it replaces")).toContainText("3.00 EUR");
      await expectUsable(page);
      await confirm(page, "Reject…", "Reject");
      await follow(page, "Scheduled");
      await expect(row(page, "token-second")).toHaveText([/3\.00.EUR.*Scheduled/]);
    });
  } finally {
    await api.stop();
  }
});
