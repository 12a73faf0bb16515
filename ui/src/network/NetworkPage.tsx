import { useState } from "react";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { useRead } from "../service/queries";
import { ConnectForm } from "../setup/ConnectForm";
import { Charts } from "./Charts";
import { Health } from "./Health";
import { Motions } from "./Motions";
import { Executors, Validators } from "./Operators";

const POLL_MS = 3_000;

export function NetworkPage() {
  const { node } = useSession();
  const [changingNode, setChangingNode] = useState(false);
  const close = () => setChangingNode(false);
  const query = useRead(
    "page_network",
    {},
    { refetchInterval: ({ state }) => state.data !== undefined && POLL_MS },
  );

  return (
    <Page
      title="Network"
      description={
        <>
          As seen from <code>{node.url}</code>
        </>
      }
      actions={<Button onClick={() => setChangingNode(true)}>Change node</Button>}
    >
      <Loaded query={query} what="the network's state">
        {(network) => (
          <>
            <Health network={network} />
            <Charts samples={network.samples} />
            <div className="columns level">
              <Validators validators={network.validators} />
              <Executors executors={network.executors} />
            </div>
            <Motions />
          </>
        )}
      </Loaded>
      {changingNode && (
        <Dialog title="Use another node" onClose={close}>
          <ConnectForm onConnected={close} />
        </Dialog>
      )}
    </Page>
  );
}
