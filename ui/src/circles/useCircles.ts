import { useQueryClient } from "@tanstack/react-query";
import { reread, useAction, useRead } from "../service/queries";

// No event announces an invitation, or that another member has joined or left.
const POLL_MS = 3_000;

export function useCircles() {
  return useRead(
    "wallet_circles",
    {},
    { refetchInterval: ({ state }) => state.data !== undefined && POLL_MS },
  );
}

/** Creates, joins or leaves a circle, and is done once the list shows it. */
export function useCircleChange<
  M extends "page_create_circle" | "page_join_circle" | "page_leave_circle",
>(method: M, onDone: () => void) {
  const client = useQueryClient();
  return useAction(method, {
    async onSuccess() {
      await reread(client, "wallet_circles");
      onDone();
    },
  });
}
