import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { href } from "../browser/route";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { OrderEntry } from "../orders/OrderEntry";

const TABS = { deposit: "Deposit", withdrawal: "Withdraw" };

export function DepositsPage({ tab }: { tab?: string }) {
  const kind = tab === "withdrawal" ? "withdrawal" : "deposit";
  const tabs = Object.entries(TABS).map(([path, title]) => ({
    title,
    href: href("deposits", path),
    current: path === kind,
  }));
  return (
    <Page
      title="Deposits"
      description="Move money between your public balance, which everyone can see, and your confidential one."
    >
      <Tabs label="Direction" tabs={tabs} />
      <UnlessViewOnly>
        <OrderEntry key={kind} kind={kind} />
      </UnlessViewOnly>
    </Page>
  );
}
