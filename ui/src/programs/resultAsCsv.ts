/** A column for each output. One that is a single number fills only the first row. */
export function resultAsCsv(outputs: { name: string; values: number[] }[]): string {
  const length = Math.max(...outputs.map(({ values }) => values.length));
  const rows = Array.from({ length }, (_, row) => outputs.map(({ values }) => values[row] ?? ""));
  // A program's names hold only letters, digits and underscores, so none needs quoting.
  return [outputs.map(({ name }) => name), ...rows].map((row) => `${row.join(",")}\n`).join("");
}
