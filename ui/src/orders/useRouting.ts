import { useState } from "react";
import type { Review } from "../service/generated";
import { useRead } from "../service/queries";
import type { Order, Routing } from "./order";

// What the user has read must not change under them.
const ONCE = { staleTime: Infinity, gcTime: 0 };

export interface ChosenRouting {
  routing: Routing;
  /** Whether a circle has the payee, so that there is a choice. */
  hasCircle: boolean;
  visibility: string | undefined;
  isLoading: boolean;
  error: Error | null;
  onDirect: (direct: boolean) => void;
}

/** Which way an order under review is to go. `review` is the service's, if the caller has one. */
export function useRouting(
  { payee, amount, asset }: Pick<Order, "payee" | "amount" | "asset">,
  review?: Review,
): ChosenRouting {
  const [direct, onDirect] = useState(false);
  const terms = { payee, amount, asset };
  const usual = useRead(
    "page_review",
    { ...terms, direct: false },
    { ...ONCE, initialData: review },
  );
  const other = useRead("page_review", { ...terms, direct: true }, { ...ONCE, enabled: direct });
  const { data, isPending, error } = direct ? other : usual;
  const circle = usual.data?.circle ?? undefined;
  return {
    routing: direct ? { direct } : { circle },
    hasCircle: circle !== undefined,
    visibility: data?.visibility,
    isLoading: isPending,
    error,
    onDirect,
  };
}
