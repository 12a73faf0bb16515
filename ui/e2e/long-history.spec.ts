// No test can wait for 50,000 proofs, so these answer `wallet_history` themselves. They check
// that the page's work does not grow with the history.

import { expect, type Page } from "@playwright/test";
import type { Payment } from "../src/service/generated";
import { intercept } from "./support/calls";
import { test } from "./support/fixtures";
import { button, card } from "./support/steps";

const LENGTH = 50_000;
const SEARCHED_AT_ONCE = 5_000;

function paymentAt(position: number): Payment {
  return {
    id: `payment-${position}`,
    chain_id: `payment-${position}`,
    kind: "transfer",
    direction: "in",
    counterparty: "",
    counterparty_name: "alice",
    amount: "1.00",
    asset: "EUR",
    ref: `invoice ${position}.`,
    memo: "",
    memo_unreadable: false,
    status: "settled",
    time: new Date(Date.UTC(2026, 0, 1) - position * 3_600_000).toISOString(),
    block: LENGTH - position,
    repeated: false,
    forced: false,
    swap: false,
    circle: null,
    cycle: null,
    flagged: false,
    return_of: null,
    returned_by: null,
    matches_run: null,
  };
}

/** Returns the positions that the page has asked to start from. */
async function serveLongHistory(page: Page): Promise<Set<number>> {
  const starts = new Set<number>();
  await intercept(page, "wallet_history", (route, { before = "0", limit = LENGTH, search }) => {
    const start = Number(before);
    const end = Math.min(LENGTH, start + (search === undefined ? limit : SEARCHED_AT_ONCE));
    starts.add(start);
    const stretch = Array.from({ length: end - start }, (_, offset) => paymentAt(start + offset));
    const payments = stretch.filter(({ ref }) => ref.includes(search ?? ""));
    const next = end < LENGTH ? `${end}` : null;
    return route.fulfill({ json: { result: { payments, next, missing_until: null } } });
  });
  return starts;
}

test("a long history is read a page at a time, and searched to its end", async ({ page, open }) => {
  const starts = await serveLongHistory(page);
  await open({ wallet: "bob" });
  const rows = card(page, "Activity").getByRole("listitem");
  await expect(rows).toHaveCount(50);
  expect([...starts]).toEqual([0]);

  await button(page, "Show earlier payments").click();
  await expect(rows).toHaveCount(100);
  expect([...starts]).toEqual([0, 50]);

  await page.getByLabel("Search payments").fill("invoice 49999.");
  await expect(rows).toHaveText([/invoice 49999\./]);
  await expect(button(page, "Show earlier payments")).toBeHidden();
});
