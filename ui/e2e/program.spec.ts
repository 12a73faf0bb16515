import { expect } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expectAccessible } from "./support/accessibility";
import { intercept } from "./support/calls";
import { HOME, runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, chooseFile, download, fill, follow } from "./support/steps";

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

  await chooseFile(page, "lines.csv", "price,Units\n19.99,3\n5.25,40\n");
  await button(page, "My file has other headings").click();
  await fill(page, { "Heading for quantity": "Units" });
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

const REBATE = `rows up to 10
confidential price from 0 to 100
public discount from 0 to 1
output net = price - discount
`;

test("a column leaves unencrypted only with the user's word", async ({ page, open }) => {
  const source = join(HOME, "rebate.tacit");
  await writeFile(source, REBATE);
  await runAs("alice", "program", "register", "rebate", source);
  await open({ wallet: "bob" });
  await follow(page, "Programs");
  await page.getByRole("link", { name: /^rebate/ }).click();
  await chooseFile(page, "lines.csv", "price,discount\n20,0.5\n");

  await button(page, "Encrypt and run 1 row").click();
  await expect(page.getByRole("dialog")).toContainText("does not encrypt “discount”");
  await expectAccessible(page);
  await button(page, "Cancel").click();

  // The service refuses a request that lacks the user's word.
  await intercept(page, "page_run", (route, params) => {
    const call = {
      ...(route.request().postDataJSON() as object),
      params: { ...params, public_inputs: [] },
    };
    return route.continue({ postData: JSON.stringify(call) });
  });
  await button(page, "Encrypt and run 1 row").click();
  await button(page, "Send unencrypted").click();
  await expect(page.getByRole("alert")).toContainText("you have not agreed");
  expect(await runAs("bob", "program", "runs")).not.toContainEqual(
    expect.objectContaining({ program: "rebate" }),
  );

  await page.unroute("**/");
  await button(page, "Encrypt and run 1 row").click();
  await button(page, "Send unencrypted").click();
  await expect(card(page, "Result")).toContainText("net (error bound ±");
});
