import { Fragment } from "react";
import { RoleGate } from "../app/RoleGate";
import { href } from "../browser/route";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { AuditedBalances } from "./AuditedBalances";
import { AuditedPayments } from "./AuditedPayments";
import { OrderedTransfers } from "./OrderedTransfers";

export function AuditPage({ asset: named }: { asset?: string }) {
  return (
    <Page title="Audit" description="As an asset's auditor, you can read all of it.">
      <RoleGate role="auditor">
        {(assets) => {
          const balance = assets.find(({ asset }) => asset === named) ?? assets[0];
          const chosen = balance.asset;
          const tabs = assets.map(({ asset }) => ({
            title: asset,
            href: href("audit", asset),
            current: asset === chosen,
          }));
          return (
            <>
              <Tabs label="Audited assets" tabs={tabs} />
              <Fragment key={chosen}>
                <AuditedBalances asset={chosen} />
                <OrderedTransfers asset={chosen} />
                <AuditedPayments balance={balance} />
              </Fragment>
            </>
          );
        }}
      </RoleGate>
    </Page>
  );
}
