import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { formatMoney } from "../format/amount";
import { formatAge } from "../format/time";
import type { Cycle, CycleJob, CycleStage } from "../service/generated";
import { CycleAnswer } from "./CycleAnswer";
import { Participants } from "./Participants";
import { PositionFigures } from "./PositionFigures";

/** A cycle that is still open. */
export function CycleProgress({ job: { stage, cycle } }: { job: CycleJob }) {
  if (!cycle) {
    return (
      <Card step title="Starting a cycle">
        <Busy>Finding the cycle, or opening one…</Busy>
      </Card>
    );
  }
  const { position, shortfall, asset } = cycle;
  return (
    <Card
      // Each stage takes the focus anew, so that a screen reader hears of it.
      key={stage}
      step
      title={stage === "asking" ? `Confirm cycle ${cycle.cycle}` : `Cycle ${cycle.cycle} is open`}
      description={`It fails unless every participant confirms within ${formatAge(cycle.seconds_left)}.`}
    >
      {position && <PositionFigures {...{ position, asset }} />}
      {shortfall !== null && (
        <Notice tone="warning" title={`You are short by ${formatMoney(shortfall, asset)}`}>
          Once you have confirmed, your wallet waits for that money until the cycle&apos;s time is
          up.
        </Notice>
      )}
      {stage === "asking" && position ? (
        <CycleAnswer {...{ cycle, position }} />
      ) : (
        <Busy>{waitingFor(stage, cycle)}</Busy>
      )}
      <Participants cycle={cycle} />
    </Card>
  );
}

function waitingFor(stage: CycleStage, { participants }: Cycle): string {
  if (stage === "declining") return "Ending the cycle…";
  if (stage === "entering")
    return "Waiting for all rows. Stay here, because you must then confirm.";
  return participants.every((each) => each.has_confirmed)
    ? "Waiting for a confirmation to be renewed, or for a freeze to be lifted…"
    : "Waiting for all confirmations. You can leave this page.";
}
