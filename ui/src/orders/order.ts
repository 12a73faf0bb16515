import type { Address, Amount, Status } from "../service/methods";

export type OrderKind = "payment" | "issue";

/** What the user reviews. Its ID is chosen once, so it is paid once however often it is sent. */
export interface ReviewedOrder {
  id: string;
  payer: Address;
  payee: Address;
  amount: Amount;
  asset: string;
  ref: string;
  memo: string;
}

export interface Progress {
  status: Status;
  /** Why the page no longer sends the order. Unless it has `failed`, it may still be paid. */
  halt: string | null;
}

export function isIrrevocable(status: Status): boolean {
  return status === "paid" || status === "settled";
}
