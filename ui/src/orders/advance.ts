// One step of an order. It is called failed only on the service's word that it can no longer be
// paid: an error, a lost answer or a lost node leaves that open.

import { isIrrevocable, isUnresolved } from "../format/status";
import { describeError } from "../format/text";
import { formatMoment } from "../format/time";
import { call } from "../service/call";
import { hasCode, isOutage, Listed, NeedsApproval } from "../service/errors";
import { Code, type Payment, type Status, type Wait } from "../service/generated";
import type { PlacedOrder, Progress } from "./order";

const NEXT_STATUS: Partial<Record<Status, Wait>> = {
  unsent: "submitted",
  submitted: "paid",
  paid: "settled",
};

export function canAdvance({ status, task, paidBefore }: Progress): boolean {
  return task !== "ask" && !paidBefore && status in NEXT_STATUS;
}

/** Returns what has changed. Once `signal` is aborted, that means nothing. */
export function advance(placed: PlacedOrder, signal: AbortSignal): Promise<Partial<Progress>> {
  if (placed.task === "send") return send(placed, signal);
  if (placed.task === "cancel" && isUnresolved(placed.status)) return cancel(placed, signal);
  return watch(placed, signal);
}

async function send(placed: PlacedOrder, signal: AbortSignal): Promise<Partial<Progress>> {
  try {
    const payment = await request(placed, signal);
    // The page's own retries are repeats too, and those are no news.
    const isOlder = new Date(payment.time) < new Date(placed.placedAt);
    if (!payment.repeated || !isOlder || placed.status !== "unsent") return progressOf(payment);
    const reason = `That was on ${formatMoment(payment.time)}.`;
    return { ...progressOf(payment), paidBefore: true, reason };
  } catch (error) {
    if (error instanceof Listed) return { task: "watch", reason: null, list: error.list };
    if (error instanceof NeedsApproval) {
      return { task: "watch", reason: null, proposal: error.proposal, wasProposed: true };
    }
    const reason = describeError(error);
    if (isPassing(error)) return { reason };
    if (isIrrevocable(placed.status)) return { task: "watch" };
    if (hasCode(error, Code.unseen)) return { task: "ask", reason };
    if (hasCode(error, Code.input, Code.refused)) return afterRefusal(placed, reason, signal);
    return { task: "watch", reason };
  }
}

/** A refusal speaks only for its own call. An earlier one may have sent the payment. */
async function afterRefusal(
  placed: PlacedOrder,
  reason: string,
  signal: AbortSignal,
): Promise<Partial<Progress>> {
  try {
    const payment = await lookUp(placed, signal);
    if (!payment) return { status: "failed", reason };
    return { ...progressOf(payment), task: "watch", reason };
  } catch {
    return { task: "watch", reason };
  }
}

async function cancel(
  { order, status }: PlacedOrder,
  signal: AbortSignal,
): Promise<Partial<Progress>> {
  try {
    return progressOf(await call("wallet_cancel", { id: order.id, payer: order.payer }, signal));
  } catch (error) {
    const isKnownSent = status !== "unsent" || order.cancelOnly;
    if (hasCode(error, Code.neverSent) && !isKnownSent) return { status: "failed", reason: null };
    return { task: isPassing(error) ? "cancel" : "watch", reason: describeError(error) };
  }
}

async function watch(placed: PlacedOrder, signal: AbortSignal): Promise<Partial<Progress>> {
  const payment = await lookUp(placed, signal).catch(() => null);
  return payment && !isUnresolved(payment.status) ? progressOf(payment) : {};
}

function request(placed: PlacedOrder, signal: AbortSignal): Promise<Payment> {
  const { order, status, wasProposed } = placed;
  const { kind, id, payer, payee, amount, asset, ref, memo, assumeNew, circle, direct } = order;
  const sending = { id, payer, wait: NEXT_STATUS[status], assume_new: assumeNew };
  if (order.paysRun) {
    return call("page_pay_run", { id, payer, assume_new: assumeNew ?? false }, signal);
  }
  if (order.request !== undefined) {
    const how = { payer, wait: sending.wait, assume_new: assumeNew, circle, direct };
    return call("wallet_pay_request", { ...how, request: order.request }, signal);
  }
  if (kind === "return") return call("wallet_return", { ...sending, circle, direct }, signal);
  if (kind === "deposit") return call("page_deposit", { ...sending, amount, asset }, signal);
  if (kind === "withdrawal") return call("page_withdraw", { ...sending, amount, asset }, signal);
  const params = { ...sending, payee, amount, asset, id_is_random: !wasProposed };
  if (kind === "issue") return call("page_issue", params, signal);
  return call("wallet_pay", { ...params, ref, memo, circle, direct }, signal);
}

/** The order's payment, or null if the wallet has none. */
async function lookUp({ order, paymentId }: PlacedOrder, signal: AbortSignal) {
  const find = (id: string) => call("wallet_payment", { id }, signal);
  try {
    if (paymentId !== null) return await find(paymentId);
    const { returned_by } = await find(order.id);
    return returned_by === null ? null : await find(`${order.payer}:${returned_by}`);
  } catch (error) {
    if (hasCode(error, Code.input)) return null;
    throw error;
  }
}

function progressOf({ id, status }: Payment): Partial<Progress> {
  const reason = status === "failed" ? "It can no longer be paid." : null;
  return { status, reason, paymentId: id };
}

/** Whether the call may succeed once the node, the service or this wallet is back. */
function isPassing(error: unknown): boolean {
  return isOutage(error) || hasCode(error, Code.locked);
}
