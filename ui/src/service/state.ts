import { useQuery } from "@tanstack/react-query";
import { call } from "./call";
import type { State } from "./generated";
import { newQueryClient } from "./queries";

const POLL_MS = 2_000;
const queryKey = ["page_state"];

// The state outlives every wallet, so it has a cache of its own.
const client = newQueryClient();

/** Which wallet is unlocked, and whether its node answers. Another tab can change either. */
export function usePolledState() {
  return useQuery(
    {
      queryKey,
      queryFn: ({ signal }) => call("page_state", {}, signal),
      refetchInterval: POLL_MS,
      refetchIntervalInBackground: true,
    },
    client,
  );
}

/** Shows the state that a call returned, ahead of the next poll. */
export async function adoptState(state: State): Promise<void> {
  await client.cancelQueries({ queryKey });
  client.setQueryData(queryKey, state);
}

/** Reads the state now, after a call that has changed it. */
export function rereadState(): Promise<void> {
  return client.refetchQueries({ queryKey });
}
