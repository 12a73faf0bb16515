import { Download } from "lucide-react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Figure, Figures } from "../components/Figures";
import { Table } from "../components/Table";
import { formatBound, formatNumber } from "../format/numbers";
import type { Program, RunResult } from "../service/generated";
import { resultAsCsv } from "./resultAsCsv";

export function RunOutcome({ program, result }: { program: Program; result: RunResult }) {
  const outputs = program.outputs.map(({ name, per_row }) => ({
    name,
    perRow: per_row,
    values: result.outputs[name] ?? [],
    bound: formatBound(result.error_bounds[name] ?? result.error_bound),
  }));
  const totals = outputs.filter(({ perRow }) => !perRow);
  const series = outputs.filter(({ perRow }) => perRow);

  const save = () =>
    saveDownload({ file_name: `${program.name}-result.csv`, text: resultAsCsv(outputs) });

  return (
    <Card
      step
      title="Result"
      description="Calculating under encryption adds a little noise. The exact result lies within the error bound."
      actions={
        <Button icon={Download} onClick={save}>
          Download CSV
        </Button>
      }
    >
      {totals.length > 0 && (
        <Figures>
          {totals.map(({ name, values, bound }) => (
            <Figure key={name} label={name} note={`Error bound ${bound}`}>
              {values.map(formatNumber)}
            </Figure>
          ))}
        </Figures>
      )}
      {series.length > 0 && (
        <Table
          label="The result of each row"
          rows={Array.from({ length: result.rows }, (_, row) => row)}
          columns={[
            { title: "Row", cell: (row) => formatNumber(row + 1) },
            ...series.map(({ name, values, bound }) => ({
              title: `${name} (error bound ${bound})`,
              alignEnd: true,
              cell: (row: number) => formatNumber(values[row] ?? NaN),
            })),
          ]}
        />
      )}
      <p className="hint">
        The run's ID is <code>{result.id}</code>.
      </p>
    </Card>
  );
}
