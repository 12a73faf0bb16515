import { FileDown } from "lucide-react";
import { useSession } from "../app/session";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { ErrorNotice } from "../components/Notice";
import { Page } from "../components/Page";
import { useAction } from "../service/queries";
import { Lists } from "./Lists";
import { OwnersCard } from "./OwnersCard";
import { ProposalFileCard } from "./ProposalFileCard";

export function ApprovalsPage() {
  const { owners, acting } = useSession();
  const record = useAction("wallet_approval_record", { onSuccess: saveDownload });
  return (
    <Page
      title="Approvals"
      description="Payments wait here in lists. One approval covers exactly the lines of one list."
      actions={
        <Button icon={FileDown} busy={record.isPending} onClick={() => record.mutate({})}>
          Export the record
        </Button>
      }
    >
      <ErrorNotice error={record.error} />
      <Lists />
      {owners && (
        <div className="columns">
          <ProposalFileCard {...{ owners, acting }} />
          <OwnersCard owners={owners} />
        </div>
      )}
    </Page>
  );
}
