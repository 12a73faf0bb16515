import { useSession } from "../app/session";
import { href } from "../browser/route";
import { Members } from "../circles/Member";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { countOf } from "../format/numbers";
import { asSentence } from "../format/text";
import type { Circle, Cycle, CycleJob } from "../service/generated";
import { Participants } from "./Participants";
import { BLANK_PLAN, withoutMissing, type Plan } from "./plan";
import { PositionFigures } from "./PositionFigures";

interface Props {
  circle: Circle;
  plan: Plan;
  /** Goes back to the form, with this in it. */
  onNext: (plan: Plan) => void;
}

export function CycleOutcome({ job: { cycle, error }, ...props }: Props & { job: CycleJob }) {
  if (cycle?.status === "settled") return <Settled cycle={cycle} {...props} />;
  if (cycle?.status === "failed") return <Failed cycle={cycle} {...props} />;
  return (
    <Card step title="Your wallet stopped before the cycle's end">
      <Notice tone="bad">
        {error !== null && <p>{asSentence(error)}</p>}
        If you had confirmed, the cycle may still settle, so do not pay its lines in another way.
        Take part again with the same file, and your wallet goes on where it stopped.
      </Notice>
      <div className="row">
        <Button onClick={() => props.onNext(props.plan)}>Back to the form</Button>
      </div>
    </Card>
  );
}

function Settled({ cycle, plan, onNext }: Props & { cycle: Cycle }) {
  const { position, asset, unpaid, repeated } = cycle;
  return (
    <Card
      step
      title={`Cycle ${cycle.cycle} has settled`}
      description="It is final. Your activity shows each line in full."
    >
      {repeated && (
        <Notice tone="info" title="This cycle had settled before">
          No more money has moved now.
        </Notice>
      )}
      {unpaid > 0 && (
        <Notice tone="warning" title={`The cycle left ${countOf(unpaid, "line")} unpaid`}>
          They did not fit, or their payee took no part. Enter the next cycle with the same file to
          pay them.
        </Notice>
      )}
      {position && <PositionFigures isSettled {...{ position, asset }} />}
      <Participants cycle={cycle} />
      <div className="row">
        <Button onClick={() => onNext(unpaid > 0 ? { ...plan, without: [] } : BLANK_PLAN)}>
          Prepare the next cycle
        </Button>
        <ButtonLink href={href("accounts", asset)}>See your activity</ButtonLink>
      </div>
    </Card>
  );
}

function Failed({ circle, cycle, plan, onNext }: Props & { cycle: Cycle }) {
  const without = withoutMissing(circle, cycle, useSession().wallet.address);
  return (
    <Card step title={`Cycle ${cycle.cycle} has failed`}>
      <Notice tone="bad" title="No money has moved">
        {cycle.reason !== null && (
          <p>
            It failed because <UserText>{cycle.reason}</UserText>.
          </p>
        )}
        Its lines are free for the next cycle.
        {cycle.unpaid > 0 && !plan.upload && " Choose your file again to put them in it."}
      </Notice>
      <Participants cycle={cycle} />
      <div className="row">
        <Button onClick={() => onNext(plan)}>Go again</Button>
        {without && (
          <Button onClick={() => onNext({ ...plan, without })}>
            <span>
              Go again without <Members addresses={cycle.missing} />
            </span>
          </Button>
        )}
      </div>
    </Card>
  );
}
