import { formatMoney } from "../format/amount";
import { formatNumber } from "../format/numbers";
import "../network/BarChart.css";
import { axisTop } from "../network/scale";
import type { DailyBalances } from "../service/generated";
import "./BalanceChart.css";
import { formatDate } from "./days";

const compact = new Intl.NumberFormat(undefined, {
  notation: "compact",
  maximumSignificantDigits: 2,
});

/** One step for each day. Floats only place the steps: every amount that it names is exact. */
export function BalanceChart({ balances: { asset, days } }: { balances: DailyBalances }) {
  const [first, last] = [days.at(0), days.at(-1)];
  if (!first || !last) return null;
  const values = days.map(({ balance }) => Number(balance));
  const top = axisTop(Math.max(...values) || 1);
  const steps = values.map((value, x) => `${x},${1 - value / top} ${x + 1},${1 - value / top}`);
  const width = days.length;
  const summary =
    `Over ${formatNumber(width)} days, the balance went from ` +
    `${formatMoney(first.balance, asset)} to ${formatMoney(last.balance, asset)}`;

  return (
    <div className="chart balance-chart hint" role="img" aria-label={summary}>
      <div className="chart-scale">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{compact.format(mark)}</span>
        ))}
      </div>
      <svg viewBox={`0 0 ${width} 1`} preserveAspectRatio="none">
        <polygon points={`0,1 ${steps.join(" ")} ${width},1`} />
        <path d={`M0 0H${width}M0 .5H${width}M0 1H${width}`} />
        <polyline points={steps.join(" ")} />
        {days.map(({ day, balance }, x) => (
          <rect key={day} x={x} width={1} height={1}>
            <title>{`${formatDate(day)}: ${formatMoney(balance, asset)}`}</title>
          </rect>
        ))}
      </svg>
      <div className="chart-times row spread">
        <span>{formatDate(first.day)}</span>
        <span>{formatDate(last.day)}</span>
      </div>
    </div>
  );
}
