import { RefreshCw, UsersRound } from "lucide-react";
import { useState } from "react";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Table } from "../components/Table";
import { formatAmount } from "../format/amount";
import { useRead } from "../service/queries";
import { Conservation } from "./Conservation";

export function AuditedBalances({ asset }: { asset: string }) {
  const [typed, setTyped] = useState("");
  const [day, setDay] = useState("");
  // An audit from an earlier visit must not pass for today's while the new one runs.
  const query = useRead("wallet_audit_balances", { asset, as_of: day || undefined }, { gcTime: 0 });
  return (
    <Card title="Balances" description="Choose a day to see the balances at its end.">
      <Form onSubmit={() => (typed === day ? void query.refetch() : setDay(typed))}>
        <div className="columns small bottom">
          <TextField label="As of" optional type="date" value={typed} onChange={setTyped} />
          <Button submit icon={RefreshCw} busy={query.isFetching && typed === day}>
            Check balances
          </Button>
        </div>
      </Form>
      <Loaded query={query} what="the balances">
        {(audit) => (
          <>
            <Conservation audit={audit} />
            {audit.accounts.length === 0 ? (
              <Empty icon={UsersRound} title={`Nobody holds ${asset} yet`} />
            ) : (
              <Table
                label="Balances"
                rows={audit.accounts}
                columns={[
                  { title: "Account", cell: ({ address }) => <Party address={address} /> },
                  {
                    title: "Pending",
                    alignEnd: true,
                    cell: ({ pending }) => formatAmount(pending),
                  },
                  {
                    title: "Total",
                    alignEnd: true,
                    cell: ({ total }) => <Money amount={total} asset={asset} />,
                  },
                ]}
              />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
