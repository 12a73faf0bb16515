// Counts and measurements. Money is in amount.ts.

const exact = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 17 });
const rough = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const roundedUp = new Intl.NumberFormat(undefined, {
  maximumSignificantDigits: 2,
  roundingMode: "ceil",
});

export function formatNumber(value: number): string {
  return exact.format(value);
}

export function formatRoughly(value: number): string {
  return rough.format(value);
}

/** Rounded up, so that what is shown is still a bound. */
export function formatBound(bound: number): string {
  return `±\u00a0${roundedUp.format(bound)}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return countOf(bytes, "byte");
  return bytes < 1e6 ? `${formatRoughly(bytes / 1e3)} KB` : `${formatRoughly(bytes / 1e6)} MB`;
}

/** "1 payment", "1,200 payments". */
export function countOf(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** One of a run's numbers. A ratio whose divisor may be zero has none. */
export function formatOutput(value: number | null): string {
  return value === null ? "undefined" : formatNumber(value);
}
