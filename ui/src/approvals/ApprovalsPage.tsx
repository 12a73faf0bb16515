import { Stamp } from "lucide-react";
import { useSession } from "../app/session";
import { Empty } from "../components/Empty";
import { Page } from "../components/Page";
import { OwnersCard } from "./OwnersCard";
import { ProposalFileCard } from "./ProposalFileCard";

export function ApprovalsPage() {
  const { owners, acting } = useSession();
  return (
    <Page title="Approvals">
      {owners ? (
        <div className="columns">
          <ProposalFileCard {...{ owners, acting }} />
          <OwnersCard owners={owners} />
        </div>
      ) : (
        <Empty icon={Stamp} title="This account is not joint, so it needs no approvals" />
      )}
    </Page>
  );
}
