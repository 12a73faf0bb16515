import { Plus, Repeat } from "lucide-react";
import { useState } from "react";
import { useSession, useSigner } from "../app/session";
import { POLL_MS } from "../approvals/useLists";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Outcome } from "../components/Outcome";
import { Table, type Column } from "../components/Table";
import type { ScheduledPayment, StandingOrder } from "../service/generated";
import { useRead } from "../service/queries";
import { EndOrderDialog } from "./CancelDialogs";
import { ChangeDialog } from "./ChangeDialog";
import { AMOUNT, DAY, PAYEE, PURPOSE, STATUS } from "./columns";
import { NewOrderDialog } from "./NewOrderDialog";
import { RowActions } from "./RowActions";
import { useRowDialog } from "./useRowDialog";
import { describeRhythm, nameOf } from "./wording";

function ofNext(column: Column<ScheduledPayment>): Column<StandingOrder> {
  return { ...column, cell: ({ next }, index) => column.cell(next, index) };
}

const COLUMNS: Column<StandingOrder>[] = [
  ofNext(PAYEE),
  {
    title: "For",
    cell: (order, index) => (
      <>
        {PURPOSE.cell(order.next, index)}
        <p className="hint">{describeRhythm(order)}</p>
      </>
    ),
  },
  ofNext({ ...DAY, title: "Next day" }),
  ofNext(AMOUNT),
  ofNext(STATUS),
];

export function StandingOrders() {
  const { wallet } = useSession();
  const { isOwner } = useSigner();
  const query = useRead("wallet_standing_orders", {}, { refetchInterval: POLL_MS, gcTime: 0 });
  const [adding, setAdding] = useState(false);
  const { asked, ask, news, ends } = useRowDialog<StandingOrder>();

  const actions: Column<StandingOrder> = {
    title: "Actions",
    alignEnd: true,
    cell: (order) => (
      <RowActions
        name={`the order of ${nameOf({ ...order.next, due: null })}`}
        line={order.next}
        canCancel={isOwner}
        onAsk={(action) => ask(action, order)}
      />
    ),
  };
  const columns = wallet.view_only ? COLUMNS : [...COLUMNS, actions];

  function added(outcome: string) {
    setAdding(false);
    ends.onDone(outcome);
  }

  return (
    <Card
      title="Standing orders"
      actions={
        !wallet.view_only && (
          <Button icon={Plus} onClick={() => setAdding(true)}>
            New standing order
          </Button>
        )
      }
    >
      <Outcome>{news}</Outcome>
      <Loaded query={query} what="your standing orders">
        {(orders) =>
          orders.length > 0 ? (
            <Table label="Standing orders" columns={columns} rows={orders} />
          ) : (
            <Empty icon={Repeat} title="No standing orders">
              A standing order pays the same amount every week or every month.
            </Empty>
          )
        }
      </Loaded>
      {adding && <NewOrderDialog onDone={added} onClose={() => setAdding(false)} />}
      {asked?.action === "change" && (
        <ChangeDialog line={asked.row.next} order={asked.row} {...ends} />
      )}
      {asked?.action === "cancel" && <EndOrderDialog order={asked.row} {...ends} />}
    </Card>
  );
}
