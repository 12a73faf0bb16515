// Money is a decimal string from end to end. It never becomes a float, and is never rounded.

import type { Amount } from "../service/generated";

/** Writes an amount as the locale does, with exactly the decimals that it has. */
export function formatAmount(amount: Amount, locale?: string): string {
  const decimals = amount.split(".")[1]?.length ?? 0;
  return new Intl.NumberFormat(locale, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  }).format(amount as Intl.StringNumericLiteral);
}

export function formatMoney(amount: Amount, asset: string): string {
  return `${formatAmount(amount)}\u00a0${asset}`;
}

export function isZero(amount: Amount): boolean {
  return !/[1-9]/.test(amount);
}

/** `whole` units as an amount with that many decimals. */
export function wholeAmount(whole: number, decimals: number): Amount {
  return whole.toFixed(decimals);
}

/** Pads an amount that has at most that many decimals. */
export function withDecimals(amount: string, decimals: number): Amount {
  const [whole = "", fraction = ""] = amount.split(".");
  return decimals === 0 ? whole : `${whole}.${fraction.padEnd(decimals, "0")}`;
}
