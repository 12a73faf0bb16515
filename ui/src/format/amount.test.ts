import { expect, test } from "@playwright/test";
import { formatAmount } from "./amount";
import { parseAmount } from "./parseAmount";

const EUR = { asset: "EUR", decimals: 2 };
const JPY = { asset: "JPY", decimals: 0 };
const LARGEST = "184467440737095516.15";

test("amounts keep every digit, far past what a float holds", () => {
  expect(formatAmount(LARGEST, "en-US")).toBe("184,467,440,737,095,516.15");
  expect(formatAmount("1250.50", "de-DE")).toBe("1.250,50");
  expect(formatAmount("1250", "ja-JP")).toBe("1,250");
});

test("whatever a locale writes, it reads back", () => {
  const locales = ["en-US", "en-IN", "de-DE", "de-CH", "fr-FR", "es-ES", "pl-PL", "ar-EG", "fa-IR"];
  for (const locale of locales) {
    for (const amount of ["0.01", "1234.56", "12345678.91", LARGEST]) {
      expect(parseAmount(formatAmount(amount, locale), EUR, locale), locale).toEqual({ amount });
    }
  }
});

for (const [locale, typed, asset, amount] of [
  ["en-US", " 12.50 ", EUR, "12.5"],
  ["en-US", "100", EUR, "100"],
  ["en-US", "100.00", EUR, "100"],
  ["en-US", ".5", EUR, "0.5"],
  ["en-US", "007", EUR, "7"],
  ["en-US", "1,000.00", EUR, "1000"],
  ["en-US", "1,000,000", EUR, "1000000"],
  ["ja-JP", "１，０００", JPY, "1000"],
  ["de-DE", "12,50", EUR, "12.5"],
  ["de-CH", "1'250.05", EUR, "1250.05"],
  ["fr-FR", "1 250", EUR, "1250"],
] as const) {
  test(`${locale} reads “${typed}” ${asset.asset} as ${amount}`, () => {
    expect(parseAmount(typed, asset, locale)).toEqual({ amount });
  });
}

for (const [locale, typed, asset, reason] of [
  ["en-US", "", EUR, "Enter an amount"],
  ["en-US", "0.00", EUR, "above zero"],
  ["en-US", ".", EUR, "above zero"],
  ["en-US", "-5", EUR, "above zero"],
  ["en-US", "1e3", EUR, "in digits"],
  ["en-US", "ten", EUR, "in digits"],
  ["en-US", "12,50", EUR, "Use a point"],
  ["en-US", "1.2.3", EUR, "Use a point"],
  ["en-US", "1,00,0.00", EUR, "Use a point"],
  ["en-US", "1,000", EUR, "two ways"],
  ["en-US", "1.000", EUR, "only 2 decimals"],
  ["en-US", "1.005", EUR, "only 2 decimals"],
  ["en-US", "1.5", JPY, "no decimals"],
  ["de-DE", "12.50", EUR, "Use a comma"],
  ["de-DE", "1.000", EUR, "two ways"],
  ["de-DE", "1,250.00", EUR, "Use a comma"],
] as const) {
  test(`${locale} refuses “${typed}” ${asset.asset}: ${reason}`, () => {
    expect(parseAmount(typed, asset, locale)).toEqual({ problem: expect.stringContaining(reason) });
  });
}
