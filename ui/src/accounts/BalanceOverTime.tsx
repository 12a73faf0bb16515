import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Table } from "../components/Table";
import { formatMoment } from "../format/time";
import type { DailyBalances } from "../service/generated";
import { useRead } from "../service/queries";
import { BalanceChart } from "./BalanceChart";
import { formatDate } from "./days";
import { TimeZoneButton } from "./TimeZoneButton";

const SPANS = { "30": "30 days", "90": "90 days", "365": "A year" };

export function BalanceOverTime({ asset }: { asset: string }) {
  const [span, setSpan] = useState<keyof typeof SPANS>("30");
  const [listing, setListing] = useState(false);
  const query = useRead(
    "wallet_daily_balances",
    { asset, days: Number(span) },
    { placeholderData: keepPreviousData },
  );
  return (
    <Card title="Balance over time" actions={<TimeZoneButton />}>
      <Loaded query={query} what="your past balances">
        {(balances) => (
          <>
            <BalanceChart balances={balances} />
            {balances.missing_until && (
              <p className="hint">
                The chart starts late, because your node no longer keeps the payments up to{" "}
                {formatMoment(balances.missing_until)}.
              </p>
            )}
            <div className="row spread">
              <Choice label="Period" options={SPANS} value={span} onChange={setSpan} />
              <Button variant="quiet" onClick={() => setListing(!listing)}>
                {listing ? "Hide exact values" : "Show exact values"}
              </Button>
            </div>
            {listing && <ClosingBalances balances={balances} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function ClosingBalances({ balances: { asset, days } }: { balances: DailyBalances }) {
  return (
    <Table
      label="Closing balances"
      rows={days.toReversed()}
      columns={[
        { title: "Day", cell: ({ day }) => formatDate(day) },
        {
          title: "Closing balance",
          alignEnd: true,
          cell: ({ balance }) => <Money amount={balance} asset={asset} />,
        },
      ]}
    />
  );
}
