import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Meter } from "../components/Meter";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { UserText } from "../components/UserText";
import { countOf, formatNumber } from "../format/numbers";
import { asSentence, describeError } from "../format/text";
import { isIrrevocable } from "../orders/order";
import { isOutage } from "../service/errors";
import { useRead } from "../service/queries";
import { FileLines } from "./FileLines";
import type { FileRun } from "./run";

const POLL_MS = 700;

interface Props {
  run: FileRun;
  onClose: (isComplete: boolean) => void;
}

export function FileProgress({ run, onClose }: Props) {
  const { data, error } = useRead(
    "page_file_progress",
    { job: run.job },
    {
      refetchInterval: ({ state }) =>
        (state.error ? isOutage(state.error) : state.data?.running !== false) && POLL_MS,
      gcTime: 0,
    },
  );
  const statuses = data?.statuses ?? [];
  const paid = statuses.filter(isIrrevocable).length;
  const isLost = error !== null && !isOutage(error);
  const hasEnded = isLost || data?.running === false;
  const isComplete = data?.running === false && paid === statuses.length;
  const lines = run.lines.map((line, index) => ({
    ...line,
    status: statuses[index] ?? line.status,
  }));

  return (
    <Card
      step
      title={isComplete ? "File paid" : hasEnded ? "The file is not fully paid" : "Paying the file"}
      description={<UserText>{run.fileName}</UserText>}
      actions={hasEnded && <Button onClick={() => onClose(isComplete)}>Choose a file</Button>}
    >
      {hasEnded && !isComplete && (
        <Notice tone="bad" title="Choose the same file again to pay only what is unpaid">
          {isLost ? describeError(error) : data?.error && asSentence(data.error)}
        </Notice>
      )}
      {data ? (
        <>
          <Meter value={paid} max={statuses.length}>
            {`${formatNumber(paid)} of ${countOf(statuses.length, "payment")} paid`}
          </Meter>
          <FileLines lines={lines} />
          {lines.length < statuses.length && (
            <p className="hint">
              These are the first {formatNumber(lines.length)}. Your activity has them all.
            </p>
          )}
        </>
      ) : (
        !isLost && <Busy>Starting…</Busy>
      )}
    </Card>
  );
}
