import {
  Activity,
  BadgeCheck,
  Calculator,
  HandCoins,
  Landmark,
  Orbit,
  Scale,
  Send,
  Wallet,
  Webhook,
} from "lucide-react";
import { useId } from "react";
import { href } from "../browser/route";
import { countOf } from "../format/numbers";
import { useInvitations } from "../runs/useRuns";
import "./Navigation.css";
import { useAssetsAs } from "./useBalances";

const PARENTS = new Map([
  ["payment", "accounts"],
  ["request", "requests"],
  ["runs", "programs"],
]);

export function Navigation({ section = "accounts" }: { section?: string }) {
  const issues = useAssetsAs("issuer").length > 0;
  const audits = useAssetsAs("auditor").length > 0;
  const invited = useInvitations().length;
  const invitedId = useId();
  const links = [
    { path: "accounts", title: "Accounts", icon: Wallet },
    { path: "pay", title: "Pay", icon: Send },
    { path: "requests", title: "Requests", icon: HandCoins },
    { path: "circles", title: "Circles", icon: Orbit },
    { path: "verify", title: "Verify", icon: BadgeCheck },
    { path: "programs", title: "Programs", icon: Calculator, count: invited },
    ...(issues ? [{ path: "issuer", title: "Issuer", icon: Landmark }] : []),
    ...(audits ? [{ path: "audit", title: "Audit", icon: Scale }] : []),
    { path: "webhooks", title: "Webhooks", icon: Webhook },
    { path: "network", title: "Network", icon: Activity },
  ];
  const current = PARENTS.get(section) ?? section;

  return (
    <nav className="navigation" aria-label="Main">
      {links.map(({ path, title, icon: Icon, count = 0 }) => (
        <a
          key={path}
          href={href(path)}
          aria-current={path === current ? "page" : undefined}
          aria-describedby={count > 0 ? invitedId : undefined}
        >
          <Icon />
          {title}
          {count > 0 && (
            <span className="navigation-count" aria-hidden>
              {count}
            </span>
          )}
        </a>
      ))}
      <span id={invitedId} hidden>
        {countOf(invited, "invitation")}
      </span>
    </nav>
  );
}
