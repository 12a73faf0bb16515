import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { test } from "./support/fixtures";
import { button, card, chooseFile, download, follow } from "./support/steps";

test("an invoice is totalled under encryption, within its error bound", async ({ page, open }) => {
  await open({ wallet: "bob" });
  await follow(page, "Programs");
  const invoice = page.getByRole("link", { name: /^invoice/ });
  await expect(invoice).toContainText("Inputs: price and quantity");
  await expectAccessible(page);
  await invoice.click();

  const disclosure = card(page, "What leaves this computer");
  await expect(disclosure.getByRole("row", { name: "price" })).toContainText("Encrypted");
  await expect(disclosure.getByRole("row", { name: "request" })).toContainText("Readable");

  await chooseFile(page, "prices.csv", "price\n19.99\n");
  await expect(page.getByRole("alert")).toContainText("quantity");

  await chooseFile(page, "lines.csv", "price,quantity\n19.99,3\n5.25,40\n");
  await button(page, "Encrypt and run 2 rows").click();
  const shown = await card(page, "Result").getByText("Error bound ±").innerText();
  const bound = Number(shown.replace(/[^\d.]/g, ""));
  expect(bound).toBeGreaterThan(0);
  expect(bound).toBeLessThanOrEqual(0.005);
  await expectAccessible(page);

  const [title, total = ""] = (await download(page, "Download CSV")).split("\n");
  expect(title).toBe("total");
  expect(Math.abs(Number(total) - (19.99 * 3 + 5.25 * 40))).toBeLessThanOrEqual(bound);
  await expect(card(page, "Result")).toContainText(total);
});
