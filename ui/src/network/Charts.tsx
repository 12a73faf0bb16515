import { Card } from "../components/Card";
import type { Network } from "../service/generated";
import { BarChart } from "./BarChart";

export function Charts({ samples }: Pick<Network, "samples">) {
  return (
    <div className="columns level">
      <Card title="Throughput" description="Payments a second">
        <BarChart
          unit="a second"
          points={samples.map(({ time, payments_per_second: value }) => ({ time, value }))}
        />
      </Card>
      <Card title="Latency" description="Seconds from paid to settled">
        <BarChart
          unit="seconds"
          points={samples.map(({ time, settling_seconds }) => ({
            time,
            value: settling_seconds ?? 0,
          }))}
        />
      </Card>
    </div>
  );
}
