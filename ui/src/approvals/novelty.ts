import type { ReviewedPayment } from "../service/generated";

export function hasNewPayee({ last_paid }: ReviewedPayment): boolean {
  return last_paid === null;
}

/** Both amounts are written with their asset's decimals, so equal ones are the same text. */
export function hasNewAmount({ last_paid, amount }: ReviewedPayment): boolean {
  return last_paid !== null && last_paid !== amount;
}

export function isDoubtful({ doubts }: ReviewedPayment): boolean {
  return doubts.length > 0;
}
