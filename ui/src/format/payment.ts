import type { Kind, Payment } from "../service/generated";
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

/** What its sender says that a payment is for, in one line. */
export function purposeOf(payment: Pick<Payment, "ref" | "memo" | "memo_unreadable">): string {
  return payment.memo_unreadable ? "The sender's memo is unreadable" : notesOf(payment);
}

export type Nature = Pick<Payment, "kind" | "forced" | "swap" | "cycle" | "return_of">;

/** What a payment is. Nothing that its sender wrote goes into this. */
export function natureOf({ kind, forced, swap, cycle, return_of }: Nature): string {
  if (forced) return kind === "deposit" ? "Forced deposit" : "Forced transfer";
  if (swap) return "Swap";
  if (cycle !== null) return "Cleared";
  return return_of === null ? KIND_NAMES[kind] : "Return";
}

/** Which way a payment moves this wallet's balance. An issue takes nothing from its issuer's. */
export function effectOf({ kind, direction }: Payment): Payment["direction"] | undefined {
  return kind === "issue" && direction === "out" ? undefined : direction;
}
