import { expect } from "@playwright/test";
import type { RequestDetails } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { amountsUnder, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, chooseFile, download, fill, follow, heading } from "./support/steps";

test("a request is made, imported, and matched as its payments arrive", async ({ page, open }) => {
  await open({ wallet: "bob" });
  await follow(page, "Requests", "New request");
  await fill(page, { Reference: "REQ/1", Amount: "12.50", Customer: "Alice Ltd" });
  await button(page, "Make request").click();
  const summary = card(page, "What you asked for");
  await expect(summary).toContainText("Open");
  await expect(page.getByRole("img", { name: "The request as a QR code" })).toBeVisible();
  expect(await download(page, "Download file")).not.toContain("Alice Ltd");
  await expectAccessible(page);

  await button(page, "Change").click();
  await fill(page, { Memo: "Two chairs" });
  await button(page, "Save").click();
  await expect(summary).toContainText("Two chairs");
  await expect(button(page, "Change")).toBeFocused();

  await runAs("alice", "pay", "bob", "2.50", "EUR", "--ref", "req 1");
  await expect(summary).toContainText("Part paid");
  const rest = await page.getByLabel("Link", { exact: true }).inputValue();
  await runAs("alice", "pay", "--request", rest, "--yes");
  await expect(card(page, "Send it to the payer")).toBeHidden();
  await expect(card(page, "Payments")).toContainText("+10.00 EUR");

  await follow(page, "All requests", "Import invoices");
  await chooseFile(page, "invoices.csv", "Invoice;Due;Amount (EUR)\nREQ/2;31.01.2020;7,00\n");
  await expect(card(page, "Preview")).toContainText("Overdue");
  await expectAccessible(page);
  await button(page, "Import 1 invoice").click();
  await follow(page, "See your requests");
  await expect(page.getByRole("row", { name: "REQ/1" })).toContainText("Paid");
  await page.getByLabel("Overdue").check();
  await expect(page.getByRole("row", { name: "REQ/" })).toHaveText(/REQ\/2.*Overdue/);
  await expectAccessible(page);

  await follow(page, "REQ/2");
  await button(page, "Remove").click();
  await button(page, "Remove request").click();
  await expect(page.getByRole("row", { name: "REQ/" })).toHaveText([/REQ\/1/]);
});

test("a request fills in a payment, which is made once", async ({ page, open }) => {
  const words = ["request", "new", "3.21", "EUR", "--ref", "REQ/3"];
  const { signed } = await runAs<RequestDetails>("bob", ...words);
  const { link = "", text = "" } = signed ?? {};
  await open({ wallet: "alice" });
  await follow(page, "Pay", "Pay a request");

  await chooseFile(page, "forged.json", text.replace("3.21", "321.00"));
  await expect(page.getByRole("alert")).toContainText("changed after it was signed");
  await fill(page, { Link: link });
  await button(page, "Open").click();
  await expect(card(page, "You are asked to pay")).toContainText("You know this payee");
  await expectAccessible(page);
  await button(page, "Review").click();
  await button(page, /^Pay 3\.21/).click();
  await expect(heading(page, "Payment complete")).toBeVisible();

  await button(page, "Make another payment").click();
  await chooseFile(page, "request.json", text);
  await expect(card(page, "You are asked to pay")).toContainText("You have paid this request");
  await expect(button(page, "Review")).toBeHidden();
  expect(await amountsUnder("bob", "REQ/3")).toEqual(["3.21"]);
});
