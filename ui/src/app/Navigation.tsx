import {
  Activity,
  BadgeCheck,
  Calculator,
  Landmark,
  Orbit,
  Scale,
  Send,
  Wallet,
} from "lucide-react";
import { href } from "../browser/route";
import "./Navigation.css";
import { useAssetsAs } from "./useBalances";

export function Navigation({ section = "accounts" }: { section?: string }) {
  const issues = useAssetsAs("issuer").length > 0;
  const audits = useAssetsAs("auditor").length > 0;
  const links = [
    { path: "accounts", title: "Accounts", icon: Wallet },
    { path: "pay", title: "Pay", icon: Send },
    { path: "circles", title: "Circles", icon: Orbit },
    { path: "verify", title: "Verify", icon: BadgeCheck },
    { path: "programs", title: "Programs", icon: Calculator },
    ...(issues ? [{ path: "issuer", title: "Issuer", icon: Landmark }] : []),
    ...(audits ? [{ path: "audit", title: "Audit", icon: Scale }] : []),
    { path: "network", title: "Network", icon: Activity },
  ];
  const current = section === "payment" ? "accounts" : section;

  return (
    <nav className="navigation" aria-label="Main">
      {links.map(({ path, title, icon: Icon }) => (
        <a key={path} href={href(path)} aria-current={path === current ? "page" : undefined}>
          <Icon />
          {title}
        </a>
      ))}
    </nav>
  );
}
