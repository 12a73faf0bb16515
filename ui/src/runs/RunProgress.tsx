import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { ErrorNotice, Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { asSentence } from "../format/text";
import { formatMoment } from "../format/time";
import type { JointRun, RunReport } from "../service/generated";
import { DeclineButton } from "./DeclineButton";
import type { Stage } from "./stage";
import { StayUnlocked } from "./StayUnlocked";
import { isOpen, useRunAnswer } from "./useRuns";

const TITLES: Record<Stage, string> = {
  invited: "You are invited",
  running: "The run is under way",
  stopped: "Your wallet has stopped",
  done: "The run is done",
  failed: "The run has ended without a result",
};

interface Props {
  report: RunReport;
  stage: Stage;
  step: boolean;
}

/** Where a run stands, for as long as there are no outputs to show. */
export function RunProgress({ report: { run, progress }, stage, step }: Props) {
  const { wallet } = useSession();
  const isParty = run.role !== null;
  const canEnd = !wallet.view_only && (isParty || run.proposer === wallet.address);
  const detail = asSentence(`The run ${run.detail}`);
  return (
    <Card
      step={step}
      title={TITLES[stage]}
      description={
        isOpen(run) && `The run fails unless it is done by ${formatMoment(run.expires)}.`
      }
      actions={canEnd && stage === "running" && <DeclineButton id={run.id} isInvited={false} />}
    >
      {stage === "invited" && (
        <p>
          Read who takes part and what you would reveal, and then give your answer below. Nothing of
          yours is shared unless you join.
        </p>
      )}
      {stage === "stopped" && <Stopped run={run} reason={progress ?? ""} />}
      {stage === "done" && <p>You read none of its outputs.</p>}
      {stage === "failed" && <Notice tone="bad">{detail}</Notice>}
      {isOpen(run) && <p aria-live="polite">{detail}</p>}
      {stage === "running" && progress !== null && <Busy>{asSentence(progress)}</Busy>}
      {stage === "running" && isParty && <StayUnlocked />}
    </Card>
  );
}

function Stopped({ run: { id, status }, reason }: { run: JointRun; reason: string }) {
  const party = useSession().wallet.address;
  const retry = useRunAnswer("page_join_run");
  const goOn = () => retry.mutate({ party, id, content: null, headings: {} });
  return (
    <>
      <Notice
        tone="bad"
        action={
          // Until the wallet has noted the user's answer, it keeps no file to go on with.
          status === "running" && (
            <Button busy={retry.isPending} onClick={goOn}>
              Try again
            </Button>
          )
        }
      >
        {asSentence(reason)} The run is still open, and you can give your answer again below.
      </Notice>
      <ErrorNotice error={retry.error} />
    </>
  );
}
