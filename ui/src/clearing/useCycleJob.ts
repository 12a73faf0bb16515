import { useRead } from "../service/queries";

const POLL_MS = 700;
// Another tab may start a cycle.
const IDLE_POLL_MS = 3_000;

/** This wallet's part in a circle's current or last cycle. The service holds it, so a reload finds it. */
export function useCycleJob(circle: string) {
  return useRead(
    "page_cycle_progress",
    { circle },
    {
      refetchInterval: ({ state: { data } }) =>
        data && data.stage !== "ended" ? POLL_MS : IDLE_POLL_MS,
      gcTime: 0,
    },
  );
}
