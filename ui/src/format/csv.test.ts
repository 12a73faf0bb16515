import { expect, test } from "@playwright/test";
import { textCell } from "./csv";

test("a spreadsheet runs no cell", () => {
  for (const text of ["=1+1", "+1", "-1+1", "@A1", " =1", "＝1"]) {
    expect(textCell(text)).toBe(`"'${text}"`);
  }
  expect(textCell("\t=1")).toBe(`"'\\u{9}=1"`);
  expect(textCell("-12.5")).toBe('"-12.5"');
});

test("a cell stays whole, and on its line", () => {
  expect(textCell('2" pipe, steel;=1')).toBe('"2"" pipe, steel;=1"');
  expect(textCell("a\n=1\u202e")).toBe('"a\\u{a}=1\\u{202e}"');
});
