import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { useBalances } from "../app/useBalances";
import { href } from "../browser/route";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { Contacts } from "../contacts/Contacts";
import { PayFile } from "../files/PayFile";
import { OrderFlow } from "../orders/OrderFlow";
import { useEnteredOrder } from "../orders/useOutbox";
import { PayRequest } from "../requests/PayRequest";
import { Receive } from "./Receive";

const TABS = {
  send: "Send",
  receive: "Receive",
  request: "Pay a request",
  file: "Payment file",
  contacts: "Contacts",
};

interface SendProps {
  asset?: string;
  payee?: string;
}

export function PayPage({ tab = "send", ...send }: SendProps & { tab?: string }) {
  const tabs = Object.entries(TABS).map(([path, title]) => ({
    title,
    href: href("pay", path),
    current: path === tab,
  }));
  return (
    <Page title="Pay">
      <Tabs label="Ways to pay" tabs={tabs} />
      {tab === "receive" ? (
        <Receive />
      ) : tab === "request" ? (
        <UnlessViewOnly>
          <PayRequest />
        </UnlessViewOnly>
      ) : tab === "contacts" ? (
        <Contacts />
      ) : (
        <UnlessViewOnly>{tab === "file" ? <PayFile /> : <Send {...send} />}</UnlessViewOnly>
      )}
    </Page>
  );
}

function Send(props: SendProps) {
  const query = useBalances();
  const placed = useEnteredOrder("payment");
  return (
    <div className="narrow stack">
      {/* An order that is under way must show even while the balances cannot. */}
      <Loaded
        query={placed ? { ...query, data: query.data ?? [], error: null } : query}
        what="your accounts"
      >
        {(balances) => <OrderFlow kind="payment" {...props} balances={balances} />}
      </Loaded>
    </div>
  );
}
