import { useState } from "react";
import { useSession } from "../app/session";
import { useBalances } from "../app/useBalances";
import { useListChange, useNeedsApprovals } from "../approvals/useLists";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Fact, Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { ErrorNotice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { AddStandingOrder } from "../service/generated";
import { BLANK, NewOrderForm } from "./NewOrderForm";
import type { DialogEnds } from "./useRowDialog";
import { describeRhythm, describeSaved } from "./wording";

/** From a form, through a review, to a standing order. */
export function NewOrderDialog({ onDone, onClose }: DialogEnds) {
  const [draft, setDraft] = useState(BLANK);
  const [order, setOrder] = useState<AddStandingOrder | null>(null);
  const query = useBalances();
  return order ? (
    <Dialog key="review" step title="Review this standing order" onClose={onClose}>
      <Review {...{ order, onDone }} onBack={() => setOrder(null)} />
    </Dialog>
  ) : (
    <Dialog title="New standing order" onClose={onClose}>
      <Loaded query={query} what="your accounts">
        {(balances) => (
          <NewOrderForm {...{ balances, draft }} onChange={setDraft} onReview={setOrder} />
        )}
      </Loaded>
    </Dialog>
  );
}

interface ReviewProps extends Pick<DialogEnds, "onDone"> {
  order: AddStandingOrder;
  onBack: () => void;
}

function Review({ order, onDone, onBack }: ReviewProps) {
  const { wallet } = useSession();
  const needsApprovals = useNeedsApprovals();
  const add = useListChange("wallet_add_standing_order", ({ next }) =>
    onDone(describeSaved("The standing order", next)),
  );
  const { payee, amount, asset, ref = "", memo = "", every, first, until = null } = order;
  return (
    <>
      <Money large {...{ amount, asset }} />
      <Facts>
        <Fact label="To">
          <UserText>{payee}</UserText>
        </Fact>
        <Fact label="When">{describeRhythm({ every, first, until })}</Fact>
        <PaymentNotes payment={{ ref, memo }} />
        {order.senders?.map((sender) => (
          <Fact key={sender} label="Sent by">
            <UserText>{sender}</UserText>
          </Fact>
        ))}
      </Facts>
      <ErrorNotice error={add.error} />
      <div className="row end">
        <Button onClick={onBack}>Change</Button>
        <Button
          variant="primary"
          busy={add.isPending}
          onClick={() => add.mutate({ ...order, payer: wallet.address })}
        >
          {needsApprovals ? "Submit for approval" : "Set it up"}
        </Button>
      </div>
    </>
  );
}
