import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Meter } from "../components/Meter";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { UserText } from "../components/UserText";
import { formatNumber } from "../format/numbers";
import { asSentence, describeError } from "../format/text";
import { isOutage } from "../service/errors";
import type { FileJob } from "../service/generated";
import { useRead } from "../service/queries";
import { FileLines } from "./FileLines";
import { describeTally, isComplete, POLL_MS } from "./job";
import { StatusReportButton } from "./StatusReportButton";

const LINES_AT_ONCE = 100;

interface Props {
  /** As it stood when this tab began to follow it. */
  job: FileJob;
  /** Missing when the page does not have the file, as after a reload. */
  onCheckAgain?: () => void;
  onClose: (isComplete: boolean) => void;
}

export function FileProgress({ job: { job, file_name, run }, onCheckAgain, onClose }: Props) {
  const [offset, setOffset] = useState(0);
  const { data, error } = useRead(
    "wallet_file_job",
    { job, offset, limit: LINES_AT_ONCE },
    {
      refetchInterval: ({ state }) =>
        (state.error ? isOutage(state.error) : state.data?.running !== false) && POLL_MS,
      placeholderData: keepPreviousData,
      gcTime: 0,
    },
  );
  const isLost = error !== null && !isOutage(error);
  const hasEnded = isLost || data?.running === false;
  const isPaid = data !== undefined && isComplete(data);

  return (
    <Card
      step
      title={isPaid ? "File paid" : hasEnded ? "The file is not fully paid" : "Paying the file"}
      description={<UserText>{file_name ?? ""}</UserText>}
      actions={hasEnded && <Button onClick={() => onClose(isPaid)}>Choose a file</Button>}
    >
      {hasEnded && !isPaid && (
        <Notice
          tone="bad"
          title="Check the same file again to finish it"
          action={onCheckAgain && <Button onClick={onCheckAgain}>Check it again</Button>}
        >
          <p>{isLost ? describeError(error) : data?.error && asSentence(data.error)}</p>
          Lines that were on their way may still be paid, so do not pay them in another way.
          {run !== null && (
            <>
              {" "}
              The run is named “<UserText>{run}</UserText>”.
            </>
          )}
        </Notice>
      )}
      {data ? (
        <>
          <Meter value={data.paid} max={data.due}>
            {describeTally(data)}
          </Meter>
          {!data.running && <StatusReportButton method="wallet_file_job_status" params={{ job }} />}
          <FileLines lines={data.payments} stopped={hasEnded} />
          <Pages offset={offset} count={data.due + data.left_out} onOffset={setOffset} />
        </>
      ) : (
        !isLost && <Busy>Starting…</Busy>
      )}
    </Card>
  );
}

interface PagesProps {
  offset: number;
  count: number;
  onOffset: (offset: number) => void;
}

/** The pages go round, so that neither button vanishes under the keyboard's focus. */
function Pages({ offset, count, onOffset }: PagesProps) {
  if (count <= LINES_AT_ONCE) return null;
  const span = Math.ceil(count / LINES_AT_ONCE) * LINES_AT_ONCE;
  const turn = (lines: number) => onOffset((offset + lines + span) % span);
  const last = Math.min(offset + LINES_AT_ONCE, count);
  return (
    <div className="row">
      <Button onClick={() => turn(-LINES_AT_ONCE)}>Previous</Button>
      <Button onClick={() => turn(LINES_AT_ONCE)}>Next</Button>
      <span className="hint" role="status">
        Payments {formatNumber(offset + 1)} to {formatNumber(last)} of {formatNumber(count)}
      </span>
    </div>
  );
}
