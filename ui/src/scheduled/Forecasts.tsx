import { TrendingDown } from "lucide-react";
import { formatDate } from "../accounts/days";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Figure, Figures } from "../components/Figures";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { Table, type Column } from "../components/Table";
import { formatMoney } from "../format/amount";
import { countOf } from "../format/numbers";
import type { Forecast, ForecastDay } from "../service/generated";
import { useForecast } from "./useSchedule";

export function Forecasts() {
  return (
    <Loaded query={useForecast()} what="the forecast">
      {(forecasts) =>
        forecasts.length > 0 ? (
          forecasts.map((forecast) => <ForecastCard key={forecast.asset} forecast={forecast} />)
        ) : (
          <Empty
            icon={TrendingDown}
            title="Nothing is scheduled, so there is nothing to forecast"
          />
        )
      }
    </Loaded>
  );
}

/** Warns of each asset whose money runs out. */
export function Shortfalls() {
  return useForecast().data?.map((it) => <Shortfall key={it.asset} forecast={it} />);
}

function Shortfall({ forecast: { asset, runs_out, days } }: { forecast: Forecast }) {
  const short = days.find(({ day }) => day === runs_out)?.short;
  if (!runs_out || !short) return null;
  return (
    <Notice tone="warning" title={`Your ${asset} runs out on ${formatDate(runs_out)}`}>
      Unless money comes in, that day&apos;s payments lack {formatMoney(short, asset)}.
    </Notice>
  );
}

function ForecastCard({ forecast }: { forecast: Forecast }) {
  const { asset, balance, runs_out, days } = forecast;
  const last = days.at(-1);
  const columns: Column<ForecastDay>[] = [
    {
      title: "Day",
      cell: ({ day, payments }) => (
        <>
          {formatDate(day)}
          <p className="hint">{countOf(payments, "payment")}</p>
        </>
      ),
    },
    { title: "To pay", alignEnd: true, cell: ({ amount }) => <Money {...{ amount, asset }} /> },
    {
      title: "Left",
      alignEnd: true,
      cell: ({ left, short }) =>
        short === null ? (
          <Money amount={left} asset={asset} />
        ) : (
          <>
            <Badge tone="bad">Short by</Badge> <Money amount={short} asset={asset} />
          </>
        ),
    },
  ];
  return (
    <Card
      title={`Forecast for ${asset}`}
      description="It supposes that every listed payment is approved and made on its day, and that nothing comes in."
    >
      <Shortfall forecast={forecast} />
      <Figures>
        <Figure label="Balance now">
          <Money amount={balance} asset={asset} />
        </Figure>
        {last && (
          <Figure
            label={`${last.short === null ? "Left" : "Short"} after ${formatDate(last.day)}`}
            note={runs_out === null && "The balance covers every payment"}
          >
            <Money amount={last.short ?? last.left} asset={asset} />
          </Figure>
        )}
      </Figures>
      <Table label={`Forecast for ${asset}`} columns={columns} rows={days} />
    </Card>
  );
}
