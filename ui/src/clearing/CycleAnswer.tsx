import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { ErrorNotice } from "../components/Notice";
import { formatMoney, isZero } from "../format/amount";
import type { Cycle, Position } from "../service/generated";
import { reread, useAction } from "../service/queries";

/** Confirms the position that is shown, or declines it. */
export function CycleAnswer({ cycle, position }: { cycle: Cycle; position: Position }) {
  const client = useQueryClient();
  const [declining, setDeclining] = useState(false);
  const options = { onSuccess: () => reread(client, "page_cycle_progress") };
  const confirm = useAction("page_answer_cycle", options);
  const decline = useAction("page_answer_cycle", options);
  const which = { circle: cycle.circle, cycle: cycle.cycle };

  return (
    <>
      <p className="muted">
        The cycle settles once everyone has confirmed, and cannot then be taken back.
      </p>
      <ErrorNotice error={confirm.error} />
      <div className="row">
        <Button
          variant="primary"
          busy={confirm.isPending}
          onClick={() => confirm.mutate({ ...which, confirm: true })}
        >
          {isZero(position.needs)
            ? "Confirm"
            : `Confirm, and pay ${formatMoney(position.needs, cycle.asset)}`}
        </Button>
        <Button onClick={() => setDeclining(true)}>Decline…</Button>
      </div>
      {declining && (
        <Confirmation
          title="Decline this cycle?"
          verb="End the cycle"
          action={decline}
          onConfirm={() => decline.mutate({ ...which, confirm: false })}
          onClose={() => setDeclining(false)}
        >
          <p>It ends for every participant, and moves no money. They will see that you ended it.</p>
        </Confirmation>
      )}
    </>
  );
}
