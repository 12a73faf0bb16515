import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { formatMoment } from "../format/time";
import type { FileJob } from "../service/generated";
import { useRead } from "../service/queries";
import { describeTally, isComplete, POLL_MS } from "./job";

/** Another tab may start a file at any time. */
const IDLE_POLL_MS = 5_000;

/** The files that the service is paying or has paid, whichever tab started them. */
export function RecentFiles({ onFollow }: { onFollow: (job: FileJob) => void }) {
  const { data: jobs = [] } = useRead(
    "wallet_file_jobs",
    {},
    {
      refetchInterval: ({ state }) =>
        state.data?.some(({ running }) => running) ? POLL_MS : IDLE_POLL_MS,
      gcTime: 0,
    },
  );
  if (jobs.length === 0) return null;

  const columns: Column<FileJob>[] = [
    {
      title: "File",
      cell: ({ file_name, started }) => (
        <>
          <UserText>{file_name ?? "No name"}</UserText>
          <p className="hint">{formatMoment(started)}</p>
        </>
      ),
    },
    { title: "Progress", cell: describeTally },
    { title: "Status", cell: (job) => <JobStatus job={job} /> },
    {
      title: "Lines",
      alignEnd: true,
      cell: (job) => <Button onClick={() => onFollow(job)}>Show lines</Button>,
    },
  ];
  return (
    <Card title="Recent files">
      <Table label="Recent files" columns={columns} rows={jobs} />
    </Card>
  );
}

function JobStatus({ job }: { job: FileJob }) {
  if (job.running) return <Badge tone="warning">Under way</Badge>;
  if (!isComplete(job)) return <Badge tone="bad">Stopped</Badge>;
  return <Badge tone="good">{job.listed > 0 ? "Accepted" : "Complete"}</Badge>;
}
