import { Undo2 } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { useOutbox, usePlacedOrder } from "../orders/useOutbox";
import type { Payment } from "../service/generated";
import { ReturnDialog } from "./ReturnDialog";
import { useLookupId } from "./useLookupId";

/** Offers to return a received payment, unless that is done or under way. */
export function ReturnButton({ payment }: { payment: Payment }) {
  const outbox = useOutbox();
  const [isOpen, setIsOpen] = useState(false);
  const id = useLookupId(payment);
  const placed = usePlacedOrder(id);
  const canReturn = payment.returned_by === null && (!placed || placed.status === "failed");

  function open() {
    // A return that failed must not stand in for the new one.
    outbox.forget(id);
    setIsOpen(true);
  }

  return (
    <>
      {canReturn && (
        <Button icon={Undo2} onClick={open}>
          Return payment
        </Button>
      )}
      {isOpen && <ReturnDialog payment={payment} onClose={() => setIsOpen(false)} />}
    </>
  );
}
