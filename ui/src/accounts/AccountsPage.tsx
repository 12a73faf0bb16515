import { QrCode, Send } from "lucide-react";
import { NoAssets } from "../app/NoAssets";
import { chooseAsset, useBalances } from "../app/useBalances";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { Invitations } from "../runs/Invitations";
import { AccountCards } from "./AccountCards";
import { Activity } from "./Activity";
import { BalanceOverTime } from "./BalanceOverTime";
import { Restrictions } from "./Restrictions";

export function AccountsPage({ asset }: { asset?: string }) {
  const query = useBalances();
  const chosen = chooseAsset(query.data ?? [], asset);
  return (
    <Page
      title="Accounts"
      actions={
        <>
          <ButtonLink icon={QrCode} href={href("pay", "receive")}>
            Receive
          </ButtonLink>
          <ButtonLink variant="primary" icon={Send} href={href("pay", "send", chosen?.asset ?? "")}>
            Send
          </ButtonLink>
        </>
      }
    >
      <Invitations />
      <Loaded query={query} what="your accounts">
        {(balances) =>
          chosen ? (
            <>
              <AccountCards balances={balances} chosen={chosen.asset} />
              <Restrictions balance={chosen} />
              <BalanceOverTime asset={chosen.asset} />
              <Activity key={chosen.asset} asset={chosen.asset} />
            </>
          ) : (
            <NoAssets />
          )
        }
      </Loaded>
    </Page>
  );
}
