import {
  Activity,
  ArrowDownUp,
  ArrowLeftRight,
  BadgeCheck,
  Calculator,
  CalendarClock,
  HandCoins,
  Landmark,
  Orbit,
  Scale,
  Send,
  ShieldCheck,
  Stamp,
  Wallet,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import { useListCounts } from "../approvals/useLists";
import { useInvitations } from "../runs/useRuns";
import { useSession } from "./session";
import { useAssetsAs } from "./useBalances";

/** An entry of the navigation. `View` has its route. */
export interface Section {
  path: string;
  title: string;
  icon: LucideIcon;
  /** False leaves it out for this wallet. */
  applies?: boolean;
  /** What waits for the user there. */
  waiting?: { count: number; noun: string };
}

/** The views that have no entry of their own, and the entry that each belongs to. */
const PARENTS = new Map([
  ["payment", "accounts"],
  ["request", "requests"],
  ["runs", "programs"],
]);

export function sectionOf(view: string): string {
  return PARENTS.get(view) ?? view;
}

/** The most used come first, since a phone shows the others only when it is asked to. */
export function useSections(): Section[] {
  const isJoint = useSession().owners !== null;
  const issues = useAssetsAs("issuer").length > 0;
  const audits = useAssetsAs("auditor").length > 0;
  const invitations = { count: useInvitations().length, noun: "invitation" };
  const { total = 0, to_approve = 0 } = useListCounts() ?? {};
  const lists = { count: to_approve, noun: "waiting list" };
  const sections: Section[] = [
    { path: "accounts", title: "Accounts", icon: Wallet },
    { path: "pay", title: "Pay", icon: Send },
    {
      path: "approvals",
      title: "Approvals",
      icon: Stamp,
      applies: isJoint || total > 0,
      waiting: lists,
    },
    { path: "scheduled", title: "Scheduled", icon: CalendarClock },
    { path: "requests", title: "Requests", icon: HandCoins },
    { path: "issuer", title: "Issuer", icon: Landmark, applies: issues },
    { path: "audit", title: "Audit", icon: Scale, applies: audits },
    { path: "circles", title: "Circles", icon: Orbit },
    { path: "swaps", title: "Swaps", icon: ArrowLeftRight },
    { path: "deposits", title: "Deposits", icon: ArrowDownUp },
    { path: "verify", title: "Verify", icon: BadgeCheck },
    { path: "programs", title: "Programs", icon: Calculator, waiting: invitations },
    { path: "network", title: "Network", icon: Activity },
    { path: "webhooks", title: "Webhooks", icon: Webhook },
    { path: "security", title: "Security", icon: ShieldCheck },
  ];
  return sections.filter(({ applies = true }) => applies);
}
