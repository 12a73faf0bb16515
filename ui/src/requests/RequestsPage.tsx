import { href } from "../browser/route";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { ImportInvoices } from "./ImportInvoices";
import { NewRequest } from "./NewRequest";
import { RequestList } from "./RequestList";

const TABS = { list: "Your requests", new: "New request", import: "Import invoices" };

export function RequestsPage({ tab = "list" }: { tab?: string }) {
  const tabs = Object.entries(TABS).map(([path, title]) => ({
    title,
    href: href("requests", path),
    current: path === tab,
  }));
  return (
    <Page title="Requests">
      <Tabs label="Ways to ask for money" tabs={tabs} />
      {tab === "new" ? <NewRequest /> : tab === "import" ? <ImportInvoices /> : <RequestList />}
    </Page>
  );
}
