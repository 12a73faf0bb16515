import { ErrorNotice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { RoutingChoice } from "./RoutingChoice";
import type { ChosenRouting } from "./useRouting";
import { Visibility } from "./Visibility";

/** Who will be able to see an order's payee, and the user's say in that. */
export function OrderRouting(props: ChosenRouting) {
  const { routing, hasCircle, visibility, isLoading, error, onDirect } = props;
  return (
    <>
      {hasCircle && <RoutingChoice direct={routing.direct === true} onDirect={onDirect} />}
      {isLoading && <Busy>Checking who can see the payee…</Busy>}
      {visibility !== undefined && <Visibility sentences={[visibility]} />}
      <ErrorNotice error={error} title="Could not check who can see the payee" />
    </>
  );
}
