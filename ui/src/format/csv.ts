// The same rules as the service's own files follow.

const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Other people's text as a cell that a spreadsheet neither runs nor splits, even at a semicolon. */
export function textCell(text: string): string {
  const guard = FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? "'" : "";
  const printable = text.replace(UNPRINTABLE, (it) => `\\u{${it.charCodeAt(0).toString(16)}}`);
  return `"${guard}${printable.replaceAll('"', '""')}"`;
}

/** Each cell is written as it is given. */
export function asCsv(rows: (string | number)[][]): string {
  return rows.map((row) => `${row.join(",")}\n`).join("");
}
