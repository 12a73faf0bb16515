import { RoleGate } from "../app/RoleGate";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { Page } from "../components/Page";
import { OrderFlow } from "../orders/OrderFlow";
import { FreezeForm } from "./FreezeForm";

export function IssuerPage() {
  return (
    <Page title="Issuer" description="Everything that you do here is public on the network.">
      <UnlessViewOnly>
        <RoleGate role="issuer">
          {(assets) => (
            <div className="columns">
              <OrderFlow kind="issue" balances={assets} />
              <FreezeForm assets={assets} />
            </div>
          )}
        </RoleGate>
      </UnlessViewOnly>
    </Page>
  );
}
