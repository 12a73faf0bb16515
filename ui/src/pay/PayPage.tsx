import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { href } from "../browser/route";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { Contacts } from "../contacts/Contacts";
import { PayFile } from "../files/PayFile";
import { PayRequest } from "../requests/PayRequest";
import { OrderEntry } from "../orders/OrderEntry";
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
        <UnlessViewOnly>
          {tab === "file" ? <PayFile /> : <OrderEntry kind="payment" {...send} />}
        </UnlessViewOnly>
      )}
    </Page>
  );
}
