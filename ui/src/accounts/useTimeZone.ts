import { useRead } from "../service/queries";

/** The company's time zone, once it has loaded. */
export function useTimeZone(): string | undefined {
  return useRead("wallet_time_zone", {}).data?.time_zone;
}
