import { useSession } from "../app/session";
import { Card } from "../components/Card";
import { Figure, Figures } from "../components/Figures";
import { Notice } from "../components/Notice";
import { countOf, formatNumber } from "../format/numbers";
import type { Network } from "../service/generated";

export function Health({ network }: { network: Network }) {
  const { best_block, finalized_block, pending_terms, max_pending_terms } = network;
  const { stalls } = useSession().node;
  return (
    <>
      {network.development && (
        <Notice tone="warning" title="This is a development network">
          Anyone can forge payments on it. Never use it for real money.
        </Notice>
      )}
      {network.paused && (
        <Notice tone="warning" title="The members have paused the network">
          It takes no new payments. Those that are paid still settle.
        </Notice>
      )}
      <Card title="Finality and the queue">
        <Figures>
          <Figure
            label="Last final block"
            note={`${countOf(best_block - finalized_block, "block")} behind`}
          >
            {formatNumber(finalized_block)}
          </Figure>
          <Figure
            label="Updates in the queue"
            note={`Of at most ${formatNumber(max_pending_terms)}`}
          >
            {formatNumber(pending_terms)}
          </Figure>
          <Figure
            label="Open batches"
            note={stalls.length > 0 ? "Not being settled" : "Being settled now"}
          >
            {formatNumber(network.open_batches)}
          </Figure>
          <Figure label="Program runs" note="Waiting for a result">
            {formatNumber(network.queued_runs)}
          </Figure>
        </Figures>
      </Card>
    </>
  );
}
