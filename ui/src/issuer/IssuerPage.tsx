import { RoleGate } from "../app/RoleGate";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { Page } from "../components/Page";
import { OrderFlow } from "../orders/OrderFlow";
import { ForcedTransfers } from "./ForcedTransfers";
import { FreezeForm } from "./FreezeForm";
import { Holders } from "./Holders";

export function IssuerPage() {
  return (
    <Page title="Issuer" description="Everything that you do here is public on the network.">
      <UnlessViewOnly>
        <RoleGate role="issuer">
          {(assets) => (
            <>
              <div className="columns">
                <OrderFlow kind="issue" balances={assets} />
                <FreezeForm assets={assets} />
              </div>
              <Holders assets={assets} />
              <ForcedTransfers assets={assets} />
            </>
          )}
        </RoleGate>
      </UnlessViewOnly>
    </Page>
  );
}
