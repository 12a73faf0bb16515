import { AccountsPage } from "../accounts/AccountsPage";
import { ApprovalsPage } from "../approvals/ApprovalsPage";
import { ListPage } from "../approvals/ListPage";
import { AuditPage } from "../audit/AuditPage";
import { CirclesPage } from "../circles/CirclesPage";
import { ClearingPage } from "../clearing/ClearingPage";
import { DepositsPage } from "../deposits/DepositsPage";
import { IssuerPage } from "../issuer/IssuerPage";
import { NetworkPage } from "../network/NetworkPage";
import { PayPage } from "../pay/PayPage";
import { PaymentPage } from "../payment/PaymentPage";
import { ProgramsPage } from "../programs/ProgramsPage";
import { RequestPage } from "../requests/RequestPage";
import { RequestsPage } from "../requests/RequestsPage";
import { RunPage } from "../runs/RunPage";
import { ScheduledPage } from "../scheduled/ScheduledPage";
import { SecurityPage } from "../security/SecurityPage";
import { SwapsPage } from "../swaps/SwapsPage";
import { VerifyPage } from "../verify/VerifyPage";
import { WebhooksPage } from "../webhooks/WebhooksPage";

export function View({ route: [section, subject, ...rest] }: { route: string[] }) {
  switch (section) {
    case "pay":
      return <PayPage tab={subject} asset={rest[0]} payee={rest[1]} />;
    case "payment":
      return <PaymentPage key={subject} id={subject ?? ""} />;
    case "requests":
      return <RequestsPage tab={subject} />;
    case "request":
      return <RequestPage key={subject} reference={subject ?? ""} />;
    case "approvals":
      return subject ? <ListPage key={subject} name={subject} /> : <ApprovalsPage />;
    case "scheduled":
      return <ScheduledPage tab={subject} />;
    case "swaps":
      return <SwapsPage tab={subject} />;
    case "deposits":
      return <DepositsPage tab={subject} />;
    case "circles":
      return subject ? <ClearingPage key={subject} name={subject} /> : <CirclesPage />;
    case "verify":
      return <VerifyPage />;
    case "programs":
      return <ProgramsPage name={subject} />;
    case "runs":
      return <RunPage key={subject} id={subject ?? ""} />;
    case "issuer":
      return <IssuerPage />;
    case "audit":
      return <AuditPage asset={subject} />;
    case "network":
      return <NetworkPage />;
    case "webhooks":
      return <WebhooksPage />;
    case "security":
      return <SecurityPage />;
    default:
      return <AccountsPage asset={subject} />;
  }
}
