import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { Order } from "./order";
import { OrderPayee } from "./OrderPayee";

export function OrderSummary({ order }: { order: Order }) {
  return (
    <>
      <Money large amount={order.amount} asset={order.asset} />
      <Facts>
        <Fact label="To">
          <OrderPayee inFull order={order} />
        </Fact>
        <PaymentNotes payment={order} />
      </Facts>
    </>
  );
}
