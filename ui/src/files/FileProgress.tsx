import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Meter } from "../components/Meter";
import { Notice } from "../components/Notice";
import { PAGE_SIZE, Pager } from "../components/Pager";
import { Busy } from "../components/Spinner";
import { UserText } from "../components/UserText";
import { asSentence, describeError } from "../format/text";
import { isOutage } from "../service/errors";
import type { FileJob } from "../service/generated";
import { useRead } from "../service/queries";
import { FileLines } from "./FileLines";
import { describeTally, isComplete, POLL_MS } from "./job";
import { ListedLines } from "./ListedLines";
import { StatusReportButton } from "./StatusReportButton";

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
    { job, offset, limit: PAGE_SIZE },
    {
      refetchInterval: ({ state }) =>
        (state.error ? isOutage(state.error) : state.data?.running !== false) && POLL_MS,
      placeholderData: keepPreviousData,
      gcTime: 0,
    },
  );
  const isLost = error !== null && !isOutage(error);
  const hasEnded = isLost || data?.running === false;
  const isDone = data !== undefined && isComplete(data);
  const doneTitle = data?.listed ? "File accepted" : "File paid";

  return (
    <Card
      step
      title={isDone ? doneTitle : hasEnded ? "The file is not fully paid" : "Paying the file"}
      description={<UserText>{file_name ?? ""}</UserText>}
      actions={hasEnded && <Button onClick={() => onClose(isDone)}>Choose a file</Button>}
    >
      {hasEnded && !isDone && (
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
          <Meter value={data.paid + data.listed} max={data.due}>
            {describeTally(data)}
          </Meter>
          {!data.running && <ListedLines lists={data.lists} />}
          {!data.running && <StatusReportButton method="wallet_file_job_status" params={{ job }} />}
          <FileLines lines={data.payments} stopped={hasEnded} />
          <Pager
            noun="Payments"
            offset={offset}
            count={data.due + data.left_out}
            onOffset={setOffset}
          />
        </>
      ) : (
        !isLost && <Busy>Starting…</Busy>
      )}
    </Card>
  );
}
