import { formatDate } from "../accounts/days";
import { formatMoney } from "../format/amount";
import { withoutDirectionControls } from "../format/text";
import type { ScheduledPayment, StandingOrder } from "../service/generated";

export const FREQUENCIES = { week: "Weekly", month: "Monthly", "month-end": "At each month's end" };

export type Frequency = keyof typeof FREQUENCIES;

/** "Monthly from Jan 31, 2027 until Dec 31, 2027". */
export function describeRhythm(order: Pick<StandingOrder, "every" | "first" | "until">): string {
  const { every, first, until } = order;
  const end = until === null ? "" : ` until ${formatDate(until)}`;
  return `${FREQUENCIES[every as Frequency]} from ${formatDate(first)}${end}`;
}

/** What to tell a user who has set something up or changed it. */
export function describeSaved(what: string, { status, list }: ScheduledPayment): string {
  return status === "waiting"
    ? `${what} waits under Approvals as ${list}, and takes effect once it is approved.`
    : `${what} is in effect.`;
}

/** Tells a payment from the others in a table. */
export function nameOf({ payee, amount, asset, due }: ScheduledPayment): string {
  const day = due === null ? "" : ` on ${formatDate(due)}`;
  return `${formatMoney(amount, asset)} to ${withoutDirectionControls(payee)}${day}`;
}
