import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { ErrorNotice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { listOf } from "../format/text";
import type { Result } from "../service/call";
import type { Program } from "../service/generated";
import { useAction } from "../service/queries";
import { Disclosure } from "./Disclosure";
import { resultAsCsv } from "./resultAsCsv";
import { RowsInput } from "./RowsInput";
import { RunOutcome } from "./RunOutcome";

export function ProgramRun({ program }: { program: Program }) {
  const run = useAction("page_run");
  const columns = program.inputs.map(({ name }) => name);

  return (
    <>
      <div className="columns">
        <Card title="Your numbers" description="The file itself never leaves this computer.">
          <RowsInput
            {...{ program, columns }}
            hint={`A CSV file with ${listOf(columns)}, and up to ${countOf(program.max_rows, "row")}`}
            reader={{ method: "page_read_rows", params: { program: program.name } }}
            onChange={run.reset}
          >
            {(file, reading) => (
              <RunButton
                {...{ reading, run }}
                onRun={(public_inputs) =>
                  run.mutate({ program: program.name, ...file, public_inputs })
                }
              />
            )}
          </RowsInput>
        </Card>
        <Disclosure program={program} />
      </div>
      {run.data && <RunOutcome step program={program} result={run.data} asCsv={resultAsCsv} />}
    </>
  );
}

interface RunButtonProps {
  reading: Result<"page_read_rows">;
  run: { isPending: boolean; error: Error | null };
  /** Takes the inputs that the user has agreed to send unencrypted. */
  onRun: (publicInputs: string[]) => void;
}

function RunButton({ reading, run, onRun }: RunButtonProps) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <ErrorNotice error={run.error} title="The run did not finish" />
      <Button
        variant="primary"
        busy={run.isPending}
        onClick={() => (reading.public_inputs.length > 0 ? setAsking(true) : onRun([]))}
      >
        {run.isPending ? "Calculating…" : `Encrypt and run ${countOf(reading.rows, "row")}`}
      </Button>
      {asking && (
        <Confirmation
          title="Send some columns unencrypted?"
          verb="Send unencrypted"
          onConfirm={() => {
            setAsking(false);
            onRun(reading.public_inputs);
          }}
          onClose={() => setAsking(false)}
        >
          <p>
            This program does not encrypt {listOf(reading.public_inputs.map((name) => `“${name}”`))}
            . Those numbers leave this computer unencrypted, and the executors can read them. If you
            agree, this wallet remembers your answer for this program.
          </p>
        </Confirmation>
      )}
    </>
  );
}
