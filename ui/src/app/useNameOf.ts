import type { Address } from "../service/generated";
import { useRead } from "../service/queries";

/** An account can have several names here. The service picks one, so that all views agree. */
export function useNameOf(address: Address): string | undefined {
  return useRead("page_names", {}).data?.[address];
}
