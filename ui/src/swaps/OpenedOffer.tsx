import { useSession } from "../app/session";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { ErrorNotice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { isOutage } from "../service/errors";
import type { Swap } from "../service/generated";
import { useAction, useReadUpload } from "../service/queries";
import { OfferTerms } from "./OfferTerms";

const STATUSES: Record<Swap["status"], [title: string, description: string]> = {
  open: ["This offer is open", "Once it is accepted, the swap cannot be taken back."],
  swapped: ["The swap is complete", "Both sides are paid."],
  expired: ["This offer has expired", "It can no longer be accepted."],
  void: ["This offer is void", "Its proposer has since paid or refreshed in the asset it gives."],
};

export function OpenedOffer({ upload }: { upload: Upload }) {
  const { wallet } = useSession();
  const query = useReadUpload("page_inspect_swap", upload, {});
  const accept = useAction("page_accept_swap");
  return (
    <Loaded query={query} what="the offer">
      {(opened) => {
        const swap = accept.data ?? opened.swap;
        const { acceptor, status } = swap;
        const [title, description] = STATUSES[status];
        const mayAccept = acceptor.address === wallet.address && !wallet.view_only;
        return (
          <Card key={status} step {...{ title, description }}>
            <OfferTerms {...opened} swap={swap} />
            <ErrorNotice
              error={accept.error}
              title={
                isOutage(accept.error)
                  ? "The swap may still be paid. Accepting again pays it only once."
                  : undefined
              }
            />
            {status === "open" && mayAccept && (
              <Button
                variant="primary"
                busy={accept.isPending}
                onClick={() => accept.mutate({ content: upload.content })}
              >
                Accept and pay {formatMoney(acceptor.amount, acceptor.asset)}
              </Button>
            )}
          </Card>
        );
      }}
    </Loaded>
  );
}
