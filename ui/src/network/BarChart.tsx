import { ChartNoAxesColumn } from "lucide-react";
import { Empty } from "../components/Empty";
import { formatRoughly } from "../format/numbers";
import { formatClock, formatMoment } from "../format/time";
import type { Time } from "../service/generated";
import "./BarChart.css";
import { axisTop } from "./scale";

const BAR_WIDTH = 0.7;

interface Props {
  unit: string;
  /** In equal steps, oldest first. */
  points: { time: Time; value: number }[];
}

export function BarChart({ unit, points }: Props) {
  const [first, last] = [points.at(0), points.at(-1)];
  const peak = Math.max(0, ...points.map(({ value }) => value));
  if (!first || !last || peak === 0) {
    return <Empty icon={ChartNoAxesColumn} title="No payments in the last minutes" />;
  }
  const top = axisTop(peak);

  return (
    <div
      className="chart hint"
      role="img"
      aria-label={`Since ${formatClock(first.time)}, the most was ${formatRoughly(peak)} ${unit}`}
    >
      <div className="chart-scale">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{formatRoughly(mark)}</span>
        ))}
      </div>
      <svg viewBox={`0 0 ${points.length} 1`} preserveAspectRatio="none">
        <path d={`M0 0H${points.length}M0 .5H${points.length}M0 1H${points.length}`} />
        {points.map(({ time, value }, index) => (
          <rect
            key={index}
            x={index + (1 - BAR_WIDTH) / 2}
            y={1 - value / top}
            width={BAR_WIDTH}
            height={value / top}
          >
            <title>{`${formatMoment(time)}: ${formatRoughly(value)} ${unit}`}</title>
          </rect>
        ))}
      </svg>
      <div className="chart-times row spread">
        <span>{formatClock(first.time)}</span>
        <span>{formatClock(last.time)}</span>
      </div>
    </div>
  );
}
