import { Party } from "../app/Party";
import { isOwnMove, type Order } from "./order";

const OWN_BALANCES = { deposit: "your confidential balance", withdrawal: "your public balance" };

/** Where an order's money goes. */
export function OrderPayee({ order: { kind, payee }, inFull }: { order: Order; inFull?: boolean }) {
  return isOwnMove(kind) ? OWN_BALANCES[kind] : <Party inFull={inFull} address={payee} />;
}
