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

/** The section of the page in which each kind is entered and followed. */
export const SECTIONS: Record<OrderKind, string> = { payment: "pay", issue: "issuer" };

export function showsOrder([section, tab = "send"]: string[], kind: OrderKind): boolean {
  return section === SECTIONS[kind] && tab === "send";
}
