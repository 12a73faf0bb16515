import { useRef } from "react";
import { useRoute } from "../browser/route";
import { Avatar } from "../components/Avatar";
import { Brand } from "../components/Brand";
import { formatMoney } from "../format/amount";
import { counterpartyOf } from "../format/payment";
import { OrderAlerts } from "../orders/OrderAlerts";
import { OutboxProvider } from "../orders/OutboxProvider";
import { ScheduleAlerts } from "../scheduled/ScheduleAlerts";
import { LockButton } from "../setup/LockButton";
import { Acting } from "./Acting";
import { Navigation } from "./Navigation";
import { OutageBanner } from "./OutageBanner";
import { useIsOnline, useSession } from "./session";
import "./Shell.css";
import { useLiveUpdates } from "./useLiveUpdates";
import { View } from "./View";

export function Shell() {
  const { wallet, node } = useSession();
  const online = useIsOnline();
  const stalled = node.stalls.length > 0;
  const route = useRoute();
  const arrival = useLiveUpdates();
  const main = useRef<HTMLElement>(null);

  return (
    <div className="shell">
      <header className="shell-bar">
        <button className="skip button primary" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <Brand />
        <Navigation section={route[0]} />
        <div className="shell-wallet">
          <Avatar name={wallet.name} />
          <div className="shell-wallet-name">
            <strong className="truncated">{wallet.name}</strong>
            <Acting />
            <span className="connection hint" data-online={online && !stalled}>
              {!online ? "Offline" : stalled ? "Stalled" : "Connected"}
            </span>
          </div>
          <LockButton />
        </div>
      </header>
      <main ref={main} className="shell-main stack" tabIndex={-1}>
        <OutageBanner />
        <ScheduleAlerts />
        <OutboxProvider>
          <OrderAlerts />
          <View route={route} />
        </OutboxProvider>
        <p className="visually-hidden" role="status">
          {arrival &&
            `Received ${formatMoney(arrival.amount, arrival.asset)} from ${counterpartyOf(arrival)}`}
        </p>
      </main>
    </div>
  );
}
