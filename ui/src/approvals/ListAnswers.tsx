import { useState } from "react";
import { useSession, useSigner } from "../app/session";
import { navigate } from "../browser/route";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { Notice } from "../components/Notice";
import { Outcome } from "../components/Outcome";
import { countOf } from "../format/numbers";
import { asSentence } from "../format/text";
import { describeRhythm } from "../scheduled/wording";
import type { ListDetails, ListSummary } from "../service/generated";
import { ListTotals } from "./ListTotals";
import { useListChange, useNeedsApprovals } from "./useLists";

interface DialogProps {
  /** As it stood when the dialog opened, so that the owner accepts only what they have read. */
  list: ListDetails;
  onDone: (news: string) => void;
  onClose: () => void;
}

/** Approving a list, and rejecting or withdrawing it. */
export function ListAnswers({ list }: { list: ListDetails }) {
  const { signer } = useSigner();
  const needsApprovals = useNeedsApprovals();
  const [asked, setAsked] = useState<{ approves: boolean; list: ListDetails } | null>(null);
  const [news, setNews] = useState<string | null>(null);
  const canApprove = list.can_approve && list.fault === null;
  // A token prepares lists in the account's own name, and the owner rejects those.
  const withdraws = needsApprovals && list.status === "waiting" && list.preparer.address === signer;
  const ends = {
    onClose: () => setAsked(null),
    onDone(outcome: string) {
      setAsked(null);
      setNews(outcome);
    },
  };
  return (
    <>
      <Outcome>{news}</Outcome>
      {(canApprove || list.can_reject) && (
        <div className="row">
          {canApprove && (
            <Button variant="primary" onClick={() => setAsked({ approves: true, list })}>
              Approve…
            </Button>
          )}
          {list.can_reject && (
            <Button onClick={() => setAsked({ approves: false, list })}>
              {withdraws ? "Withdraw…" : "Reject…"}
            </Button>
          )}
        </div>
      )}
      {asked?.approves === true && <ApproveDialog list={asked.list} {...ends} />}
      {asked?.approves === false && (
        <RejectDialog list={asked.list} withdraws={withdraws} {...ends} />
      )}
    </>
  );
}

function ApproveDialog({ list, onDone, onClose }: DialogProps) {
  const { signer } = useSigner();
  const approve = useListChange("page_approve_list", () => onDone("You have approved this list."));
  const { question, approvals, threshold, standing_order } = list;
  const isJoint = useSession().owners !== null;
  return (
    <Confirmation
      title={`Approve ${countOf(list.lines, "payment")}?`}
      verb={question === null ? "Approve" : "Approve all the same"}
      action={approve}
      onConfirm={() =>
        approve.mutate({ owner: signer, list: list.list, accept_doubts: question !== null })
      }
      onClose={onClose}
    >
      <ListTotals list={list} />
      {standing_order && !isJoint && (
        <Notice tone="warning" title="This order renews itself">
          {describeRhythm(standing_order)}. You approve all of its payments, and not only those that
          are counted here.
        </Notice>
      )}
      {question !== null && (
        <Notice tone="warning" title="It may pay something twice">
          {asSentence(question)}
        </Notice>
      )}
      <p className="muted">
        {approvals + 1 >= threshold
          ? "Yours is the last approval that it needs. What is due is then paid, and the rest on its day."
          : "It is paid once enough owners have approved it, with no further question to you."}
      </p>
    </Confirmation>
  );
}

function RejectDialog({ list, withdraws, onDone, onClose }: DialogProps & { withdraws: boolean }) {
  const { wallet, owners } = useSession();
  const reject = useListChange("wallet_reject_list", (after) => {
    // The network keeps nothing of a list that is withdrawn before any owner has answered it.
    if (after === null) navigate("approvals");
    else onDone(afterRejecting(after));
  });
  const verb = withdraws ? "Withdraw" : "Reject";
  return (
    <Confirmation
      title={`${verb} this list?`}
      verb={verb}
      action={reject}
      onConfirm={() => reject.mutate({ payer: wallet.address, list: list.list })}
      onClose={onClose}
    >
      <p>
        {withdraws || owners === null
          ? "It will make no more payments."
          : "It stops once too few owners are left to approve it."}{" "}
        You cannot take this back.
      </p>
    </Confirmation>
  );
}

function afterRejecting({ status }: ListSummary): string {
  return status === "waiting" || status === "approved"
    ? "You have rejected this list. It stays open, since enough other owners can approve it."
    : "This list is closed, and pays nothing more.";
}
