import { expect } from "@playwright/test";
import { expectAccessible } from "./support/accessibility";
import { addressOf, amountsUnder } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, fill, follow, heading, review } from "./support/steps";

test.describe("in a German browser", () => {
  test.use({ locale: "de-DE" });

  test("a new contact is paid an amount with a decimal comma", async ({ page, open }) => {
    const address = await addressOf("carol");
    await open({ wallet: "alice" });
    await follow(page, "Pay", "Contacts");
    await button(page, "Add a contact").click();
    await fill(page, { Name: "Print shop", Address: address });
    await button(page, "Save contact").click();
    await expect(card(page, "Contacts")).toContainText(address);
    await expectAccessible(page);
    await follow(page, "Pay Print shop");

    await fill(page, { Amount: "1250.50", Reference: "posters" });
    await button(page, "Review").click();
    await expect(page.getByRole("alert")).toContainText("Use a comma before the decimals");
    await expectAccessible(page);

    await fill(page, { Amount: "1.250,50" });
    await button(page, "Review").click();
    await expect(card(page, "Review your payment")).toContainText(address);
    await expectAccessible(page);
    await button(page, "Pay 1.250,50 EUR").click();
    await expect(heading(page, "Payment on its way")).toBeVisible();
    await expect(heading(page, "Payment complete")).toBeVisible();
    await expectAccessible(page);
    expect(await amountsUnder("carol", "posters")).toEqual(["1250.50"]);

    await follow(page, "See details");
    await expect(card(page, "What you see")).toContainText("−1.250,50 EUR");
    await follow(page, "Pay");
    await expect(page.getByLabel("Amount")).toBeEmpty();
    await follow(page, "Contacts");
    await button(page, "Remove Print shop").click();
    await button(page, "Remove").click();
    await expect(page.getByText("No contacts yet")).toBeVisible();
  });
});

test("what cannot be paid gets no review", async ({ page, open }) => {
  await open({ wallet: "alice" });
  await review(page, { To: "bob", Amount: "99999999" });
  await expect(page.getByRole("alert")).toContainText("Insufficient funds");
  await review(page, { To: "nobody", Amount: "1" });
  await expect(page.getByRole("alert")).toContainText("nobody");
  await expect(heading(page, "Review your payment")).toBeHidden();
});
