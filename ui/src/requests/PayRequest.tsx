import { useState } from "react";
import { useSession } from "../app/session";
import { placeNew, type Order } from "../orders/order";
import { OrderProgress } from "../orders/OrderProgress";
import { OrderReview } from "../orders/OrderReview";
import { useOutbox, usePlacedOrder } from "../orders/useOutbox";
import { useAction } from "../service/queries";
import { OpenRequest, type OpenedRequest } from "./OpenRequest";
import { ReceivedRequest } from "./ReceivedRequest";

/** From a request's link or file, through a review, to settled. */
export function PayRequest() {
  const [opened, setOpened] = useState<OpenedRequest | null>(null);
  const [returned, setReturned] = useState(false);
  function close() {
    setOpened(null);
    setReturned(true);
  }
  return (
    <div className="narrow stack">
      {opened ? (
        <Opened {...opened} onClose={close} />
      ) : (
        <OpenRequest takesFocus={returned} onOpened={setOpened} />
      )}
    </div>
  );
}

function Opened({ link, request, onClose }: OpenedRequest & { onClose: () => void }) {
  const { id, payee, amount, asset, ref, memo } = request;
  const payer = useSession().wallet.address;
  const terms = { payee, amount, asset, ref, memo };
  const order: Order = { ...terms, kind: "payment", id, payer, request: link };
  const review = useAction("page_review");
  const outbox = useOutbox();
  // Another version of the request has the same ID, and must not be shown as this one.
  const placed = usePlacedOrder(id);

  if (placed?.order.request === link) {
    return (
      <OrderProgress
        kind="payment"
        placed={placed}
        onClose={() => {
          outbox.dismiss(id);
          onClose();
        }}
      />
    );
  }
  if (review.data) {
    return (
      <OrderReview
        kind="payment"
        order={order}
        review={review.data}
        onConfirm={(routing) => {
          outbox.put({ ...placeNew({ ...order, ...routing }), holdsForm: false });
          review.reset();
        }}
        onBack={() => review.reset()}
      />
    );
  }
  return (
    <ReceivedRequest {...{ request, review, onClose }} onReview={() => review.mutate(terms)} />
  );
}
