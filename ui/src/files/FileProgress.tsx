import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Meter } from "../components/Meter";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { UserText } from "../components/UserText";
import { countOf, formatNumber } from "../format/numbers";
import { asSentence, describeError } from "../format/text";
import { isOutage } from "../service/errors";
import { useRead } from "../service/queries";
import { FileLines } from "./FileLines";
import { tally, type FileRun } from "./run";

const POLL_MS = 700;

interface Props {
  run: FileRun;
  /** Missing after a reload, when the page no longer has the file. */
  onCheckAgain?: () => void;
  onClose: (isComplete: boolean) => void;
}

export function FileProgress({ run, onCheckAgain, onClose }: Props) {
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
  const { due, paid } = tally(run, statuses);
  const isLost = error !== null && !isOutage(error);
  const hasEnded = isLost || data?.running === false;
  const isComplete = data?.running === false && paid === due;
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
        <Notice
          tone="bad"
          title="Check the same file again to finish it"
          action={onCheckAgain && <Button onClick={onCheckAgain}>Check it again</Button>}
        >
          <p>{isLost ? describeError(error) : data?.error && asSentence(data.error)}</p>
          Lines that were on their way may still be paid, so do not pay them in another way.
          {run.name !== null && (
            <>
              {" "}
              The run is named “<UserText>{run.name}</UserText>”.
            </>
          )}
        </Notice>
      )}
      {data ? (
        <>
          <Meter value={paid} max={due}>
            {describeTally(run, paid, due)}
          </Meter>
          <FileLines lines={lines} stopped={hasEnded} />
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

function describeTally({ paidBefore, leftOut }: FileRun, paid: number, due: number): string {
  return [
    `${formatNumber(paid)} of ${countOf(due, "payment")} paid`,
    paidBefore > 0 && `${formatNumber(paidBefore)} of them before`,
    leftOut.length > 0 && `${countOf(leftOut.length, "line")} left out`,
  ]
    .filter(Boolean)
    .join(", ");
}
