import { useState } from "react";
import type { Upload } from "../browser/files";
import { Card } from "../components/Card";
import { FileDrop } from "../components/FileDrop";
import type { LocalWallet, Owners } from "../service/generated";
import { OpenedProposal } from "./OpenedProposal";

/** Opens a proposal file, for an owner to approve. It works before the account is registered. */
export function ProposalFileCard(props: { owners: Owners; acting: LocalWallet | null }) {
  const [upload, setUpload] = useState<Upload | null>(null);
  const owner = props.owners.accounts.find((address) => address === props.acting?.address);
  return (
    <Card
      title="Approve a proposal"
      description="Anything but a payment, such as adding a delegate, comes as a file. Your wallet reads what it does."
    >
      <FileDrop
        label="Proposal file"
        hint="The file that you or another owner downloaded"
        upload={upload}
        onUpload={setUpload}
      />
      {upload && <OpenedProposal key={upload.id} {...{ upload, owner }} />}
    </Card>
  );
}
