import { Party } from "../app/Party";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { Order } from "./order";

export function OrderSummary({ order }: { order: Order }) {
  return (
    <>
      <Money large amount={order.amount} asset={order.asset} />
      <Facts>
        <Fact label="To">
          <Party inFull address={order.payee} />
        </Fact>
        <PaymentNotes payment={order} />
      </Facts>
    </>
  );
}
