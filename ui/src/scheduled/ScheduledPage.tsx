import { href } from "../browser/route";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { Forecasts, Shortfalls } from "./Forecasts";
import { ScheduledPayments } from "./ScheduledPayments";
import { StandingOrders } from "./StandingOrders";

const TABS = { payments: "Payments", orders: "Standing orders", forecast: "Forecast" };

export function ScheduledPage({ tab = "payments" }: { tab?: string }) {
  const tabs = Object.entries(TABS).map(([path, title]) => ({
    title,
    href: href("scheduled", path),
    current: path === tab,
  }));
  return (
    <Page
      title="Scheduled"
      description="Each payment is made on its day, by a wallet that is running and unlocked."
    >
      <Tabs label="Scheduled payments" tabs={tabs} />
      {tab === "forecast" ? (
        <Forecasts />
      ) : (
        <>
          <Shortfalls />
          {tab === "orders" ? <StandingOrders /> : <ScheduledPayments />}
        </>
      )}
    </Page>
  );
}
