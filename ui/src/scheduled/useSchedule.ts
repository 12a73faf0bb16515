import { useIsOnline } from "../app/session";
import { BACKGROUND_POLL_MS } from "../approvals/useLists";
import { useRead } from "../service/queries";

/** What is wrong with the schedule, and which day it is for it. It has no payments. */
export function useScheduleState() {
  const options = { enabled: useIsOnline(), refetchInterval: BACKGROUND_POLL_MS };
  return useRead("wallet_scheduled", { limit: 0 }, options).data;
}

export function useForecast() {
  return useRead("wallet_forecast", {}, { refetchInterval: BACKGROUND_POLL_MS, gcTime: 0 });
}
