import { Notice } from "../components/Notice";
import { Table } from "../components/Table";
import { UserText } from "../components/UserText";
import { countOf, formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import type { Result } from "../service/call";
import type { Program } from "../service/generated";

interface Props {
  /** Tells which of the columns hold numbers. */
  program: Program | undefined;
  columns: string[];
  reading: Result<"page_read_rows">;
}

/** Shows how the file was understood, so that a misread decimal mark is caught before the run. */
export function RowsPreview({ program, columns, reading: { rows, first_rows, notes } }: Props) {
  const shown = columns.map((title, position) => {
    const isNumber = program?.inputs.some(({ name }) => name === title);
    const cell = ({ [position]: text = "" }: string[]) =>
      isNumber ? formatNumber(Number(text)) : <UserText>{text}</UserText>;
    return { title, alignEnd: isNumber, cell };
  });
  return (
    <>
      <Table
        label="The first rows"
        columns={[{ title: "Row", cell: (_, index) => index + 1 }, ...shown]}
        rows={first_rows}
      />
      {rows > first_rows.length && (
        <p className="hint">And {countOf(rows - first_rows.length, "more row")}.</p>
      )}
      {notes.length > 0 && <Notice tone="info">{notes.map(asSentence).join(" ")}</Notice>}
    </>
  );
}
