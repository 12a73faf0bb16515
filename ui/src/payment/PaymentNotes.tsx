import { Fact } from "../components/Facts";
import { UserText } from "../components/UserText";
import type { Payment } from "../service/generated";

/** A payment's reference and memo, as rows of `Facts`. */
export function PaymentNotes({ payment }: { payment: Pick<Payment, "ref" | "memo"> }) {
  return Object.entries({ Reference: payment.ref, Memo: payment.memo }).map(
    ([label, text]) =>
      text && (
        <Fact key={label} label={label}>
          <UserText>{text}</UserText>
        </Fact>
      ),
  );
}
