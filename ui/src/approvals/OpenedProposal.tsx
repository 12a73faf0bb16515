import { Party } from "../app/Party";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { ErrorNotice, Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { asSentence } from "../format/text";
import type { Address, ProposalReview } from "../service/generated";
import { useAction, useReadUpload } from "../service/queries";

interface Props {
  upload: Upload;
  /** The owner who is acting, if one is. */
  owner: Address | undefined;
}

export function OpenedProposal({ upload, owner }: Props) {
  const query = useReadUpload("page_review_proposal", upload, {});
  const approve = useAction("page_approve_proposal");
  const cancel = useAction("page_cancel_proposal");
  const file = { content: upload.content, owner };

  return (
    <Loaded query={query} what="the proposal">
      {(opened) => {
        const review = approve.data ?? opened;
        const isOver = review.complete || cancel.isSuccess;
        const hasApproved = review.approvers.some((address) => address === owner);
        return (
          <>
            <Facts>
              <Fact label="What it does">
                <UserText>{asSentence(review.summary)}</UserText>
              </Fact>
              {!isOver && <Approvers {...review} />}
            </Facts>
            <div role="status">
              {review.complete ? (
                <Notice tone="good" title="That was the last approval">
                  The call has been sent.
                </Notice>
              ) : cancel.isSuccess ? (
                <Notice tone="info" title="The proposal's approvals are deleted" />
              ) : (
                hasApproved && (
                  <Notice tone="good" title="You have approved this">
                    Send the file to the other owners.
                  </Notice>
                )
              )}
            </div>
            <ErrorNotice error={cancel.error ?? approve.error} />
            {owner === undefined ? (
              <p className="hint">To approve it, unlock this wallet acting as one of its owners.</p>
            ) : isOver ? null : hasApproved ? (
              <Button key="cancel" busy={cancel.isPending} onClick={() => cancel.mutate(file)}>
                Cancel the proposal
              </Button>
            ) : (
              <Button
                variant="primary"
                busy={approve.isPending}
                onClick={() => approve.mutate(file)}
              >
                Approve
              </Button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Approvers({ approvers, threshold }: ProposalReview) {
  return (
    <Fact label="Approvals">
      {approvers.length} of {threshold}
      {approvers.map((address) => (
        <div key={address}>
          <Party address={address} />
        </div>
      ))}
    </Fact>
  );
}
