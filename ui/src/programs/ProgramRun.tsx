import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { ErrorNotice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { listOf } from "../format/text";
import type { Program } from "../service/generated";
import { useAction, useReadUpload } from "../service/queries";
import { Disclosure } from "./Disclosure";
import { RowsPreview } from "./RowsPreview";
import { RunOutcome } from "./RunOutcome";

export function ProgramRun({ program }: { program: Program }) {
  const [upload, setUpload] = useState<Upload | null>(null);
  const run = useAction("page_run");
  const columns = listOf(program.inputs.map(({ name }) => name));

  return (
    <>
      <div className="columns">
        <Card title="Your numbers" description="The file itself never leaves this computer.">
          <FileDrop
            label="Input file"
            hint={`A CSV file with ${columns}, and up to ${countOf(program.max_rows, "row")}`}
            upload={upload}
            onUpload={(chosen) => {
              run.reset();
              setUpload(chosen);
            }}
          />
          {upload && (
            <Rows
              {...{ program, upload, run }}
              onRun={(public_inputs) =>
                run.mutate({ program: program.name, content: upload.content, public_inputs })
              }
            />
          )}
        </Card>
        <Disclosure program={program} />
      </div>
      {run.data && <RunOutcome program={program} result={run.data} />}
    </>
  );
}

interface RowsProps {
  program: Program;
  upload: Upload;
  run: { isPending: boolean; error: Error | null };
  /** Takes the inputs that the user has agreed to send unencrypted. */
  onRun: (publicInputs: string[]) => void;
}

function Rows({ program, upload, run, onRun }: RowsProps) {
  const query = useReadUpload("page_read_rows", upload, { program: program.name });
  const [asking, setAsking] = useState(false);
  return (
    <Loaded query={query} what="the file">
      {(reading) => (
        <>
          <RowsPreview program={program} reading={reading} />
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
                This program does not encrypt{" "}
                {listOf(reading.public_inputs.map((name) => `“${name}”`))}. Those numbers leave this
                computer unencrypted, and the executors can read them. If you agree, this wallet
                remembers your answer for this program.
              </p>
            </Confirmation>
          )}
        </>
      )}
    </Loaded>
  );
}
