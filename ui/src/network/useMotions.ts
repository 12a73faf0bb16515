import { useRead } from "../service/queries";

const POLL_MS = 3_000;

export function useMotions() {
  return useRead("page_motions", {}, { refetchInterval: POLL_MS });
}
