import { Confirmation } from "../components/Confirmation";
import { ErrorNotice, Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { formatMoment } from "../format/time";
import { placeNew, type Order, type PlacedOrder } from "../orders/order";
import { OrderSummary } from "../orders/OrderSummary";
import { Visibility } from "../orders/Visibility";
import type { Owed } from "../service/generated";
import { useRead } from "../service/queries";

interface Props {
  id: string;
  owed: Owed;
  onConfirm: (placed: PlacedOrder) => void;
  onClose: () => void;
}

export function PayRunDialog({ id, owed, onConfirm, onClose }: Props) {
  const { payer, payee, amount, asset } = owed;
  const terms = { payee, amount, asset };
  const order: Order = { ...terms, kind: "payment", paysRun: true, id, payer, ref: id, memo: "" };
  const { data: review, isPending, error } = useRead("page_review", terms, { gcTime: 0 });
  const similar = review?.similar;
  return (
    <Confirmation
      title="Pay this result?"
      verb={`Pay ${formatMoney(amount, asset)}`}
      isLoading={isPending}
      onConfirm={() => onConfirm(placeNew(order))}
      onClose={onClose}
    >
      <OrderSummary order={order} />
      <p className="muted">
        A party can skew a result, so pay only an amount that looks right to you. It is paid only
        once, and only its payee can return it.
      </p>
      {similar && similar.id !== id && (
        <Notice tone="warning" title="An earlier payment looks like this one">
          You sent this payee the same amount on {formatMoment(similar.time)}. Go on only if that
          was for something else.
        </Notice>
      )}
      <Visibility sentences={review ? [review.visibility] : []} />
      <ErrorNotice error={error} />
    </Confirmation>
  );
}
