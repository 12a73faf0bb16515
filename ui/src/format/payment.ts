import type { Kind, Payment } from "../service/methods";
import { abbreviate } from "./text";

export const KIND_NAMES: Record<Kind, string> = {
  transfer: "Transfer",
  issue: "New money issued",
  deposit: "Moved from the public balance",
  withdrawal: "Moved to the public balance",
  burn: "Money destroyed",
};

export function counterpartyOf(payment: Payment): string {
  return payment.counterparty_name ?? abbreviate(payment.counterparty);
}

export function notesOf({ ref, memo }: Pick<Payment, "ref" | "memo">): string {
  return [ref, memo].filter(Boolean).join(" · ");
}

/** What a payment was for, in one line. */
export function purposeOf(payment: Pick<Payment, "kind" | "ref" | "memo" | "memo_unreadable">) {
  if (payment.memo_unreadable) return "The sender's memo is unreadable";
  return notesOf(payment) || KIND_NAMES[payment.kind];
}
