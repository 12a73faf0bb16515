import { expect } from "@playwright/test";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expectAccessible } from "./support/accessibility";
import { runAs } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card, chooseFile, download, fill, follow } from "./support/steps";

test("a new tab finds a file, and downloads its status report", async ({ page, context, open }) => {
  const { url } = await open({ wallet: "alice" });
  await follow(page, "Pay", "Payment file");
  await chooseFile(page, "rent.csv", "payee,amount,asset,ref\nbob,17.31,EUR,found-again\n");
  await button(page, "Pay 1 payment").click();
  await button(page, "Pay now").click();
  await expect(page.getByRole("progressbar")).toBeVisible();

  const tab = await context.newPage();
  await tab.goto(url);
  await follow(tab, "Pay", "Payment file");
  await expect(card(tab, "Recent files")).toContainText("rent.csv");
  await expectAccessible(tab);
  await button(tab, "Show lines").click();
  await expect(card(tab, "File paid")).toContainText("1 of 1 payment paid");

  const report = await download(tab, "Download status report (pain.002)");
  expect(report).toMatch(/found-again<.*\s*<TxSts>ACSC/);
});

test("a webhook shows its secret once, and says when it fails", async ({ page, open }) => {
  const receiver = createServer((_, response) => response.writeHead(503).end());
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  try {
    await open({ wallet: "carol" });
    await follow(page, "Webhooks");
    await button(page, "Add a webhook").click();
    await fill(page, { Name: "erp", URL: "erp" });
    await button(page, "Save webhook").click();
    await expect(page.getByRole("alert")).toContainText("https://HOST/PATH");
    const { port } = receiver.address() as AddressInfo;
    await fill(page, { URL: `http://127.0.0.1:${port}/` });
    await button(page, "Save webhook").click();
    await expect(page.getByRole("dialog")).toContainText("whsec_");
    await expectAccessible(page);
    await button(page, "I have stored it").click();

    await runAs("issuer", "issue", "carol", "0.03", "EUR");
    await expect(page.getByRole("table", { name: "Webhooks" })).toContainText(/Failing.*HTTP 503/);
    await expectAccessible(page);
    await button(page, "Remove erp").click();
    await button(page, /^Remove$/).click();
    await expect(page.getByText("No webhooks yet")).toBeVisible();
    await expect(page.locator(":focus")).toHaveText("The webhook erp is removed.");
  } finally {
    receiver.close();
  }
});
