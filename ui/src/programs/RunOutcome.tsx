import { Download } from "lucide-react";
import { useMemo } from "react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Figure, Figures } from "../components/Figures";
import { formatBound, formatOutput } from "../format/numbers";
import type { Program, RunResult } from "../service/generated";
import { outputsOf, tablesOf, type Output } from "./outputs";
import { SeriesTable } from "./SeriesTable";

interface Props {
  /** A joint run's program may have been retired since. */
  program: Program | undefined;
  result: RunResult;
  asCsv: (outputs: Output[]) => string;
  step: boolean;
}

export function RunOutcome({ program, result, asCsv, step }: Props) {
  const outputs = useMemo(() => outputsOf(result, program?.outputs ?? []), [program, result]);
  const tables = useMemo(() => tablesOf(outputs), [outputs]);
  const totals = outputs.filter(({ isSeries }) => !isSeries);

  const save = () =>
    saveDownload({ file_name: `${result.program}-result.csv`, text: asCsv(outputs) });

  return (
    <Card
      step={step}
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
          {totals.map(({ name, values: [value = null], bound }) => (
            <Figure
              key={name}
              label={name}
              note={value !== null && `Error bound ${formatBound(bound)}`}
            >
              {formatOutput(value)}
            </Figure>
          ))}
        </Figures>
      )}
      {tables.map((series) => (
        <SeriesTable key={series[0]?.name} series={series} />
      ))}
      {outputs.some(({ values }) => values.includes(null)) && (
        <p className="hint">A ratio is undefined where its divisor may be zero.</p>
      )}
      <p className="hint">
        The run's ID is <code>{result.id}</code>.
      </p>
    </Card>
  );
}
