// A program's names hold only letters, digits and underscores, so none needs quoting.

import { asCsv, textCell } from "../format/csv";
import type { Output } from "./outputs";

/** A column for each output. One that is a single number fills only the first row. */
export function resultAsCsv(outputs: Output[]): string {
  const length = Math.max(...outputs.map(({ values }) => values.length));
  const rows = Array.from({ length }, (_, row) => outputs.map(({ values }) => cell(values[row])));
  return asCsv([outputs.map(({ name }) => name), ...rows]);
}

/** A row for each number, since a joint run's outputs need not have the same groups. */
export function jointResultAsCsv(outputs: Output[]): string {
  const rows = outputs.flatMap(({ name, values, groups, bound }) =>
    values.map((value, row) => [
      name,
      groups ? textCell(groups[row] ?? "") : "",
      cell(value),
      bound,
    ]),
  );
  return asCsv([["output", "group", "value", "error bound"], ...rows]);
}

function cell(value: number | null | undefined): string | number {
  return value === null ? "undefined" : (value ?? "");
}
