import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { ErrorNotice, Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { isIrrevocable } from "../format/status";
import { asSentence } from "../format/text";
import { formatMoment } from "../format/time";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { CheckedRequest } from "../service/generated";
import { RequestPayments } from "./RequestPayments";
import { formatDue } from "./wording";

interface Props {
  request: CheckedRequest;
  review: { isPending: boolean; error: Error | null };
  onReview: () => void;
  onClose: () => void;
}

/** What another account's request says, and whether it is still to be paid. */
export function ReceivedRequest({ request, review, onReview, onClose }: Props) {
  const { payee, signer, amount, asset, received, due, payment, earlier, refusal } = request;
  const isPaid = payment !== null && isIrrevocable(payment.status);
  const payments = payment ? [...earlier, payment] : earlier;
  return (
    <Card step title="You are asked to pay">
      <Money large {...{ amount, asset }} />
      <Facts>
        <Fact label="To">
          <Party inFull address={payee} />
        </Fact>
        {signer !== payee && (
          <Fact label="Signed for it by">
            <Party inFull address={signer} />
          </Fact>
        )}
        <PaymentNotes payment={request} />
        {received !== null && (
          <Fact label="The payee has received">
            <Money amount={received} asset={asset} />
          </Fact>
        )}
        {due !== null && <Fact label="Due">{formatDue(due)}</Fact>}
        <Fact label="Expires">{formatMoment(request.expires)}</Fact>
      </Facts>
      {request.payee_name === null ? (
        <Notice tone="warning" title="The payee is not among your contacts">
          Anyone can make a request, and write any name in its memo. Confirm this address with the
          payee before you pay.
        </Notice>
      ) : (
        <Notice tone="good" title="You know this payee">
          You have saved its address as <UserText>{request.payee_name}</UserText>.
        </Notice>
      )}
      {refusal !== null ? (
        <Notice tone="bad" title="This request cannot be paid">
          <UserText>{asSentence(refusal)}</UserText>
        </Notice>
      ) : (
        isPaid && <Notice tone="info" title="You have paid this request" />
      )}
      {payments.length > 0 && <RequestPayments payments={payments} />}
      <ErrorNotice error={review.error} />
      <div className="row">
        {refusal === null && !isPaid && (
          <Button variant="primary" busy={review.isPending} onClick={onReview}>
            Review
          </Button>
        )}
        <Button onClick={onClose}>Open another</Button>
      </div>
    </Card>
  );
}
