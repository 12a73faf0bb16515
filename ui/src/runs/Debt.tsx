import { useState } from "react";
import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { href } from "../browser/route";
import { Badge } from "../components/Badge";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { isIrrevocable } from "../format/status";
import { OrderNotice } from "../orders/OrderNotice";
import { useOutbox, usePlacedOrder, useShowing } from "../orders/useOutbox";
import type { DebtStatus, Owed } from "../service/generated";
import { PayRunDialog } from "./PayRunDialog";

const BADGES = {
  nothing: ["neutral", "Nothing to pay"],
  unpaid: ["warning", "Not paid"],
  paid: ["good", "Paid"],
  differs: ["bad", "Differs"],
} as const satisfies Record<DebtStatus, unknown>;

interface Props {
  /** The run's ID, which is its payment's too. */
  id: string;
  owed: Owed;
  step: boolean;
}

/** What a result says that this account owes or is owed, and whether that is paid. */
export function Debt({ id, owed, step }: Props) {
  const { output, payer, payee, is_payer, amount, asset, paid, status } = owed;
  const { wallet } = useSession();
  const outbox = useOutbox();
  const placed = usePlacedOrder(id);
  const [asking, setAsking] = useState(false);
  const [timesOrdered, setTimesOrdered] = useState(0);
  useShowing(id);
  const isDue = is_payer && status === "unpaid" && (!placed || placed.status === "failed");
  const [tone, badge] = BADGES[status];

  return (
    <Card
      // Ordering takes the button away, so the heading takes the focus.
      key={timesOrdered}
      step={step || timesOrdered > 0}
      title={is_payer ? "What you owe" : "What you are owed"}
      actions={<Badge tone={tone}>{badge}</Badge>}
    >
      <Money large {...{ amount, asset }} />
      <Facts>
        <Fact label={is_payer ? "To" : "From"}>
          <Party inFull address={is_payer ? payee : payer} />
        </Fact>
        <Fact label="For the output">{output}</Fact>
      </Facts>
      {placed && (
        <OrderNotice
          placed={placed}
          afterwards={
            isIrrevocable(placed.status) && (
              <ButtonLink href={href("payment", id)}>See details</ButtonLink>
            )
          }
        />
      )}
      <div role="status">
        {status === "nothing" && <p>Nothing is owed, since {output} is not above zero.</p>}
        {status === "paid" && !placed && (
          <Notice tone="good">It is paid, and the payment matches the result.</Notice>
        )}
        {status === "differs" && (
          <Notice tone="warning" title="What is paid does not match the result">
            The payments that cite this run come to {formatMoney(paid, asset)}.
          </Notice>
        )}
      </div>
      {isDue && !wallet.view_only && (
        <div className="row">
          <Button variant="primary" onClick={() => setAsking(true)}>
            Pay…
          </Button>
        </div>
      )}
      {asking && (
        <PayRunDialog
          {...{ id, owed }}
          onConfirm={(ordered) => {
            outbox.put(ordered);
            setAsking(false);
            setTimesOrdered(timesOrdered + 1);
          }}
          onClose={() => setAsking(false)}
        />
      )}
    </Card>
  );
}
