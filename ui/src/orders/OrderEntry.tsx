import type { ComponentProps } from "react";
import { useBalances } from "../app/useBalances";
import { Loaded } from "../components/Loaded";
import { OrderFlow } from "./OrderFlow";
import { useEnteredOrder } from "./useOutbox";

/** An order's flow, in any of the wallet's assets. */
export function OrderEntry(props: Omit<ComponentProps<typeof OrderFlow>, "balances">) {
  const query = useBalances();
  const placed = useEnteredOrder(props.kind);
  return (
    <div className="narrow stack">
      {/* An order that is under way must show even while the balances cannot. */}
      <Loaded
        query={placed ? { ...query, data: query.data ?? [], error: null } : query}
        what="your accounts"
      >
        {(balances) => <OrderFlow {...props} balances={balances} />}
      </Loaded>
    </div>
  );
}
