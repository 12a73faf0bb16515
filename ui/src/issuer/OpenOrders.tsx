import type { ReactNode } from "react";
import { Party } from "../app/Party";
import { Loaded } from "../components/Loaded";
import { Table } from "../components/Table";
import { UserText } from "../components/UserText";
import type { ForcedTransfer } from "../service/generated";
import { ForcedAmount } from "./ForcedFacts";
import { useForcedTransfers } from "./useForcedTransfers";

interface Props {
  asset: string;
  action: (transfer: ForcedTransfer) => ReactNode;
}

export function OpenOrders({ asset, action }: Props) {
  return (
    <Loaded query={useForcedTransfers(asset)} what="the open orders">
      {(transfers) =>
        transfers.length === 0 ? (
          <p className="muted">No order is open in {asset}.</p>
        ) : (
          <Table
            label="Open orders"
            rows={transfers}
            columns={[
              { title: "From", cell: ({ owner }) => <Party address={owner} /> },
              { title: "To", cell: ({ payee }) => <Party address={payee} /> },
              { title: "Reason", cell: ({ reason }) => <UserText>{reason}</UserText> },
              { title: "Amount", alignEnd: true, cell: (it) => <ForcedAmount transfer={it} /> },
              { title: "Action", alignEnd: true, cell: action },
            ]}
          />
        )
      }
    </Loaded>
  );
}
