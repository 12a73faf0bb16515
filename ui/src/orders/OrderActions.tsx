import { useSession } from "../app/session";
import { ListLink } from "../approvals/ListLink";
import { Button } from "../components/Button";
import { DownloadButton } from "../components/DownloadButton";
import type { PlacedOrder } from "./order";
import type { Stage } from "./stage";
import { useOutbox } from "./useOutbox";

/** What the user can do about an order that may still be paid. */
export function OrderActions({ placed, stage }: { placed: PlacedOrder; stage: Stage }) {
  const { wallet } = useSession();
  const outbox = useOutbox();
  const { order, proposal, list } = placed;
  const send = (sent = order) =>
    outbox.put({ ...placed, order: sent, task: "send", reason: null, proposal: undefined });
  const stop = () => outbox.put({ ...placed, task: "watch", reason: "You stopped waiting." });
  if (list !== undefined) return <ListLink list={list} />;
  if (wallet.view_only) return null;

  if (stage === "proposed" && proposal) {
    // Only the owners can send or cancel it, so this tab may stop following it.
    return (
      <>
        <DownloadButton file={proposal}>Download proposal</DownloadButton>
        <Button onClick={() => send()}>Continue</Button>
        <Button onClick={() => outbox.forget(order.id)}>Leave it to the owners</Button>
      </>
    );
  }
  if (stage === "asking") {
    return (
      <>
        <Button onClick={() => outbox.forget(order.id)}>Leave it</Button>
        <Button onClick={() => send({ ...order, assumeNew: true })}>It was not paid: pay it</Button>
      </>
    );
  }
  return (
    <>
      {stage === "delayed" && <Button onClick={stop}>Stop waiting</Button>}
      {stage === "stopped" && !order.cancelOnly && (
        <Button variant="primary" onClick={() => send()}>
          Try again
        </Button>
      )}
      <Button busy={stage === "cancelling"} onClick={() => outbox.cancel(placed)}>
        Cancel {order.kind}
      </Button>
    </>
  );
}
