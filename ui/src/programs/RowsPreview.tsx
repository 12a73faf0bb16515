import { Notice } from "../components/Notice";
import { Table } from "../components/Table";
import { countOf, formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import type { Result } from "../service/call";
import type { Program } from "../service/generated";

interface Props {
  program: Program;
  reading: Result<"page_read_rows">;
}

/** Shows how the file was understood, so that a misread decimal mark is caught before the run. */
export function RowsPreview({ program, reading: { rows, first_rows, notes } }: Props) {
  const columns = program.inputs.map(({ name }, position) => ({
    title: name,
    alignEnd: true,
    cell: (row: number[]) => formatNumber(row[position] ?? NaN),
  }));
  return (
    <>
      <Table
        label="The first rows"
        columns={[{ title: "Row", cell: (_, index) => index + 1 }, ...columns]}
        rows={first_rows}
      />
      {rows > first_rows.length && (
        <p className="hint">And {countOf(rows - first_rows.length, "more row")}.</p>
      )}
      {notes.length > 0 && <Notice tone="info">{notes.map(asSentence).join(" ")}</Notice>}
    </>
  );
}
