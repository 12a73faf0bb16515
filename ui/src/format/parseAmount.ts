import type { Balance } from "../service/generated";
import { formatAmount, isZero, wholeAmount } from "./amount";

export type ParsedAmount = { amount: string } | { problem: string };

const MARK_NAMES: Record<string, string> = { ".": "a point", ",": "a comma" };

/** Reads what a user typed in their locale into digits with at most a point, or says why not. */
export function parseAmount(
  typed: string,
  { asset, decimals }: Pick<Balance, "asset" | "decimals">,
  locale?: string,
): ParsedAmount {
  const { decimalMark, normalize, group } = notationOf(locale);
  const example = formatAmount(wholeAmount(1250, decimals), locale);

  const text = normalize(typed);
  if (text === "") return { problem: "Enter an amount." };
  if (/^[-−]/.test(text)) return { problem: "Enter an amount above zero." };

  const [grouped = "", fraction = "", ...rest] = text.split(decimalMark);
  const whole = grouped.replace(/\D/g, "");
  const isWellGrouped = grouped === whole || (whole !== "" && grouped === group(whole));
  if (rest.length > 0 || /\D/.test(fraction) || !isWellGrouped) {
    const markName = MARK_NAMES[decimalMark];
    return decimals > 0 && markName !== undefined && /^[\d.,' ]+$/.test(text)
      ? { problem: `Use ${markName} before the decimals, as in ${example}.` }
      : { problem: `Write the amount in digits, as in ${example}.` };
  }

  if (fraction.length > decimals) {
    const limit = decimals === 1 ? "only 1 decimal" : `only ${decimals} decimals`;
    return { problem: `${asset} has ${decimals === 0 ? "no decimals" : limit}.` };
  }
  // Many people write in one convention while their browser is set to the other.
  if (decimals > 0 && text === grouped && /^\d+[.,]\d{3}$/.test(text)) {
    return {
      problem: `${text} could be read in two ways. Write ${whole}, or use “${decimalMark}” before decimals.`,
    };
  }
  if (isZero(whole + fraction)) return { problem: "Enter an amount above zero." };

  return { amount: `${BigInt(whole)}.${fraction}`.replace(/\.?0*$/, "") };
}

function notationOf(locale?: string) {
  const format = new Intl.NumberFormat(locale, { useGrouping: "always" });
  const digits = Array.from({ length: 10 }, (_, digit) => format.format(digit));

  /** Keyboards lack the narrow spaces and curly apostrophes that locales group digits with. */
  const normalize = (text: string) =>
    text
      .normalize("NFKC")
      .trim()
      .replace(/\s/g, " ")
      .replace(/’/g, "'")
      .replace(/\p{Nd}/gu, (digit) =>
        digits.includes(digit) ? `${digits.indexOf(digit)}` : digit,
      );

  return {
    decimalMark: format.formatToParts(0.5).find(({ type }) => type === "decimal")?.value ?? ".",
    normalize,
    group: (whole: string) => normalize(format.format(BigInt(whole))),
  };
}
