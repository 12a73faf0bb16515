import { Notice } from "../components/Notice";
import { useSession } from "./session";
import { Stalls } from "./Stalls";

export function OutageBanner() {
  const { node, serviceAnswers } = useSession();
  return (
    <div className="stack" role="status">
      {!serviceAnswers ? (
        <Notice tone="warning" title="Your wallet is not answering">
          Check that <code>tacit ui</code> is still running. What you see may be out of date.
        </Notice>
      ) : node.reachable ? (
        <Stalls stalls={node.stalls} />
      ) : (
        <Notice tone="warning" title="No connection to the network">
          Your money is safe, but what you see may be out of date. Reconnecting to{" "}
          <code>{node.url}</code>…
        </Notice>
      )}
    </div>
  );
}
