import { Party } from "../app/Party";
import { StatusBadge } from "../components/Badge";
import { Card } from "../components/Card";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { effectOf, natureOf } from "../format/payment";
import { formatMoment } from "../format/time";
import type { Payment, Status } from "../service/generated";
import { CircleFacts } from "./CircleFacts";
import { NatureNotice } from "./NatureNotice";
import { PaymentNotes } from "./PaymentNotes";

const MEANINGS: Record<Status, string> = {
  unsent: "It may have reached a node, so it may still be paid.",
  submitted: "A node has it, and it may still be paid.",
  paid: "It is final, and both balances are being updated.",
  settled: "It is final, and both balances are updated.",
  failed: "No money moved, and it can no longer be paid.",
};

export function OwnView({ payment }: { payment: Payment }) {
  const { id, amount, asset, direction, counterparty, status, time } = payment;
  return (
    <Card
      title="What you see"
      description={MEANINGS[status]}
      actions={<StatusBadge status={status} />}
    >
      <Money large {...{ amount, asset }} direction={effectOf(payment)} />
      <NatureNotice payment={payment} />
      <Facts>
        <Fact label={direction === "in" ? "From" : "To"}>
          <Party inFull address={counterparty} />
        </Fact>
        <PaymentNotes payment={payment} />
        <Fact label="Kind">{natureOf(payment)}</Fact>
        <CircleFacts payment={payment} />
        <Fact label="Time">{formatMoment(time)}</Fact>
        <Fact label="ID">
          <code>
            <UserText>{id}</UserText>
          </code>
        </Fact>
      </Facts>
      {payment.memo_unreadable && (
        <Notice tone="warning" title="The sender's memo is unreadable">
          The amount is right all the same.
        </Notice>
      )}
    </Card>
  );
}
