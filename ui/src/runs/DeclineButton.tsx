import { useState } from "react";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { useRunAnswer } from "./useRuns";

/** Ending a run is declining it after one has joined or proposed it. */
export function DeclineButton({ id, isInvited }: { id: string; isInvited: boolean }) {
  const [asking, setAsking] = useState(false);
  const decline = useRunAnswer("page_decline_run");
  const onClose = () => setAsking(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>{isInvited ? "Decline…" : "End the run…"}</Button>
      {asking && (
        <Confirmation
          title={isInvited ? "Decline this run?" : "End this run?"}
          verb={isInvited ? "Decline for good" : "End it for good"}
          action={decline}
          onConfirm={() => decline.mutate({ id }, { onSuccess: onClose })}
          onClose={onClose}
        >
          <p>
            This ends the run for every party, and they see that you ended it. To go again, someone
            must propose a new run.
          </p>
        </Confirmation>
      )}
    </>
  );
}
