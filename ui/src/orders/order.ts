import { isUnresolved } from "../format/status";
import type { Address, Amount, Download, Payment, Status, Time } from "../service/generated";

/** The orders that are typed into a form. */
export type FormKind = "payment" | "issue" | "deposit" | "withdrawal";
export type OrderKind = FormKind | "return";

export const REVIEW_METHODS = {
  payment: "page_review",
  issue: "page_review_issue",
  deposit: "page_review_deposit",
  withdrawal: "page_review_withdrawal",
} as const;

/** Whether an order moves money between the payer's own two balances, and so is its own payee. */
export function isOwnMove(kind: OrderKind): kind is "deposit" | "withdrawal" {
  return kind === "deposit" || kind === "withdrawal";
}

/** Which way a payment goes. With neither field set, the service picks a circle if it can. */
export interface Routing {
  /** The circle that the user was told of. The payment fails rather than go another way. */
  circle?: string;
  direct?: boolean;
}

/** What the user confirms. Its ID is chosen once, so it is paid once however often it is sent. */
export interface Order extends Routing {
  kind: OrderKind;
  /** For a return, the ID of the payment that it sends back. */
  id: string;
  payer: Address;
  payee: Address;
  amount: Amount;
  asset: string;
  ref: string;
  memo: string;
  /** It pays what a joint run says is owed, and its ID is that run's. */
  paysRun?: boolean;
  /** The link of the request that it pays. Its ID is that request's. */
  request?: string;
  /** It was found in the history, and it takes more than these terms to send it as it was. */
  cancelOnly?: boolean;
  /** The user says that it was not paid in the past that the wallet cannot see. */
  assumeNew?: boolean;
}

export interface Progress {
  status: Status;
  /** What the page does about it. While it watches or asks the user, it sends nothing. */
  task: "send" | "cancel" | "watch" | "ask";
  /** Why it is delayed, stopped or failed, or when it was paid before. */
  reason: string | null;
  /** The ID to look its payment up by. A return has one only once the service has told it. */
  paymentId: string | null;
  /** It was paid before the user ordered it here. */
  paidBefore: boolean;
  /** A joint account's call for it, which the owners have to approve. */
  proposal?: Download;
  /** Others may have sent it since, so its ID must be looked for as a chosen one is. */
  wasProposed?: boolean;
  /** The list that has it. The network keeps that, so the tab need not. */
  list?: string;
}

export interface PlacedOrder extends Progress {
  order: Order;
  placedAt: Time;
  /** It stands in the place of the form that it was entered in. */
  holdsForm: boolean;
}

/** Whether it may still be paid, and would be lost from sight if the tab forgot it. */
export function needsFollowing({ status, list }: Progress): boolean {
  return isUnresolved(status) && list === undefined;
}

/** An order that the user has just confirmed. */
export function placeNew(order: Order): PlacedOrder {
  return {
    order,
    placedAt: new Date().toISOString(),
    holdsForm: order.kind !== "return" && !order.paysRun,
    status: "unsent",
    task: "send",
    reason: null,
    paymentId: order.kind === "return" ? null : order.id,
    paidBefore: false,
  };
}

/** The order behind one of the payer's payments, which waits for the user to finish or cancel it. */
export function placeFound(payment: Payment, payer: Address): PlacedOrder {
  const { id, chain_id, kind, return_of, counterparty: payee, amount, asset, ref, memo } = payment;
  // Sent again under its ID on chain, it would be a new payment.
  const hasOwnId = id !== chain_id;
  const paymentId = hasOwnId ? id : `${payer}:${chain_id}`;
  const { swap, forced, circle, cycle } = payment;
  const isPlain = kind !== "burn" && !swap && !forced && cycle === null;
  const routing = circle === null ? { direct: true } : { circle };
  const terms = { payer, payee, amount, asset, ref, memo, ...routing };
  const order: Order =
    return_of === null
      ? {
          ...terms,
          kind: kind === "transfer" || kind === "burn" ? "payment" : kind,
          id: paymentId,
          cancelOnly: !hasOwnId || !isPlain,
        }
      : { ...terms, kind: "return", id: `${payee}:${return_of}` };
  return {
    order,
    placedAt: payment.time,
    holdsForm: false,
    status: payment.status,
    task: "watch",
    reason: null,
    paymentId,
    paidBefore: false,
  };
}

/** Whether a user could have meant the two as one payment. */
export function looksAlike(one: Order, other: Order): boolean {
  if (one.payee === one.payer && one.kind !== other.kind) return false;
  return one.payee === other.payee && one.amount === other.amount && one.asset === other.asset;
}
