import { RefreshCw, UsersRound } from "lucide-react";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Table } from "../components/Table";
import { formatAmount } from "../format/amount";
import { useRead } from "../service/queries";
import { Conservation } from "./Conservation";

export function AuditedBalances({ asset }: { asset: string }) {
  // An audit from an earlier visit must not pass for today's while the new one runs.
  const query = useRead("page_audit_balances", { asset }, { gcTime: 0 });
  return (
    <Card
      title="Balances"
      actions={
        query.data && (
          <Button
            variant="quiet"
            icon={RefreshCw}
            busy={query.isFetching}
            onClick={() => void query.refetch()}
          >
            Check again
          </Button>
        )
      }
    >
      <Loaded query={query} what="every balance">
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
