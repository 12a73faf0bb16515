import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { href } from "../browser/route";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { LongList } from "../components/LongList";
import { formatNumber } from "../format/numbers";
import { formatMoment } from "../format/time";
import type { JointRun, RunStatus } from "../service/generated";
import "./RunList.css";
import { useRuns } from "./useRuns";

/** The list shows the lowest rank first. */
const STATUSES = {
  invited: { rank: 0, tone: "warning", text: "You are invited" },
  running: { rank: 1, tone: "neutral", text: "Under way" },
  done: { rank: 2, tone: "good", text: "Done" },
  failed: { rank: 2, tone: "bad", text: "Failed" },
} as const satisfies Record<RunStatus, unknown>;

export function RunList() {
  const query = useRuns();
  const rank = ({ status }: JointRun) => STATUSES[status].rank;
  // Most wallets have no runs, and should not see a place kept for them.
  if (query.isPending || query.data?.length === 0) return null;
  return (
    <Card title="Your joint runs" description="A run stays in this list until its deadline.">
      <Loaded query={query} what="your joint runs">
        {(runs) => (
          <LongList items={runs.toSorted((one, other) => rank(one) - rank(other))}>
            {(run) => <RunRow key={run.id} run={run} />}
          </LongList>
        )}
      </Loaded>
    </Card>
  );
}

function RunRow({ run: { id, program, parties, status, time } }: { run: JointRun }) {
  const { wallet } = useSession();
  const [first, ...rest] = parties.filter(({ address }) => address !== wallet.address);
  const { tone, text } = STATUSES[status];
  return (
    <a className="run-row" href={href("runs", id)}>
      <span className="stack tight">
        <span>
          <strong>{program}</strong>
          {first && (
            <>
              {" "}
              with <Party address={first.address} />
            </>
          )}
          {rest.length > 0 && ` and ${formatNumber(rest.length)} more`}
        </span>
        <span className="hint">Proposed {formatMoment(time)}</span>
      </span>
      <Badge tone={tone}>{text}</Badge>
    </a>
  );
}
