import { useQueryClient } from "@tanstack/react-query";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { FileDrop } from "../components/FileDrop";
import { ErrorNotice } from "../components/Notice";
import type { Circle } from "../service/generated";
import { reread, useAction } from "../service/queries";
import { ClearingCheck } from "./ClearingCheck";
import { ParticipantChoice } from "./ParticipantChoice";
import type { Plan } from "./plan";

interface Props {
  circle: Circle;
  plan: Plan;
  takesFocus: boolean;
  onChange: (plan: Plan) => void;
  onStarted: () => void;
}

/** What this member is to pay, and with whom it clears. */
export function EnterCycle({ circle, plan, takesFocus, onChange, onStarted }: Props) {
  const { upload, answers } = plan;
  // Someone who was left out may have left the circle since.
  const without = plan.without.filter((member) => circle.members.includes(member));
  const payer = useSession().wallet.address;
  const client = useQueryClient();
  const clear = useAction("page_clear", {
    async onSuccess() {
      await reread(client, "page_cycle_progress");
      onStarted();
    },
  });
  const start = () =>
    clear.mutate({ ...answers, payer, circle: circle.name, content: upload?.content, without });

  function change(changes: Partial<Plan>) {
    clear.reset();
    onChange({ ...plan, ...changes });
  }

  return (
    <>
      <Card
        step={takesFocus}
        title="Take part in a cycle"
        description="Every participant must start within the same few minutes. No money moves until you have seen your net and confirmed it."
      >
        <ParticipantChoice
          members={circle.members}
          without={without}
          onChange={(left) => change({ without: left })}
        />
        <FileDrop
          label="Payment file"
          hint={`What you owe the others in ${circle.asset}, as CSV, Excel or ISO 20022 pain.001.`}
          upload={upload}
          onUpload={(file) => change({ upload: file, answers: {} })}
        />
        {!upload && <ErrorNotice error={clear.error} />}
        <div className="row">
          {upload ? (
            <Button onClick={() => change({ upload: null, answers: {} })}>Remove the file</Button>
          ) : (
            <Button busy={clear.isPending} onClick={start}>
              Take part with nothing to pay
            </Button>
          )}
        </div>
      </Card>
      {upload && (
        <ClearingCheck
          key={upload.id}
          circle={circle.name}
          {...{ upload, answers, without }}
          action={clear}
          onAnswers={(given) => change({ answers: given })}
          onStart={start}
        />
      )}
    </>
  );
}
