import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { href, navigate } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { Dialog } from "../components/Dialog";
import { Fact, Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Page } from "../components/Page";
import { UserText } from "../components/UserText";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { RequestDetails } from "../service/generated";
import { useAction, useRead } from "../service/queries";
import { MissingPayments } from "./MissingPayments";
import { RequestBadge } from "./RequestBadge";
import { RequestForm } from "./RequestForm";
import { RequestPayments } from "./RequestPayments";
import { ShareRequest } from "./ShareRequest";
import { formatDue } from "./wording";

export function RequestPage({ reference }: { reference: string }) {
  const query = useRead("wallet_request", { ref: reference }, { gcTime: 0 });
  const back = (
    <ButtonLink variant="quiet" icon={ArrowLeft} href={href("requests")}>
      All requests
    </ButtonLink>
  );
  return (
    <Page title="Request" actions={back}>
      <Loaded query={query} what="this request">
        {(request) => (
          <>
            <MissingPayments until={request.missing_until} />
            <div className="columns">
              <Summary request={request} onChanged={() => void query.refetch()} />
              <ShareRequest request={request} />
            </div>
            {request.payments.length > 0 && (
              <Card title="Payments">
                <RequestPayments payments={request.payments} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ request, onChanged }: { request: RequestDetails; onChanged: () => void }) {
  const { ref, amount, asset, due, customer, status, received, outstanding, overpaid } = request;
  const [dialog, setDialog] = useState<"change" | "remove" | null>(null);
  const remove = useAction("wallet_remove_request", { onSuccess: () => navigate("requests") });
  const close = () => setDialog(null);
  return (
    <Card title="What you asked for" actions={<RequestBadge status={status} />}>
      <Money large {...{ amount, asset }} />
      <Facts>
        <PaymentNotes payment={request} />
        {customer && (
          <Fact label="Customer">
            <UserText>{customer}</UserText>
          </Fact>
        )}
        {due !== null && <Fact label="Due">{formatDue(due)}</Fact>}
        <Fact label="Received">
          <Money amount={received} asset={asset} />
        </Fact>
        <Fact label={overpaid === null ? "Outstanding" : "Overpaid"}>
          <Money amount={overpaid ?? outstanding} asset={asset} />
        </Fact>
      </Facts>
      <div className="row">
        <Button onClick={() => setDialog("change")}>Change</Button>
        <Button onClick={() => setDialog("remove")}>Remove</Button>
      </div>
      {dialog === "change" && (
        <Dialog title="Change this request" onClose={close}>
          <p className="muted">
            A link that you have sent still asks for the old amount. Its payer can pay either that
            link or the new one, but not both.
          </p>
          <RequestForm
            existing={request}
            onSaved={() => {
              close();
              onChanged();
            }}
          />
        </Dialog>
      )}
      {dialog === "remove" && (
        <Confirmation
          title="Remove this request?"
          verb="Remove request"
          action={remove}
          onConfirm={() => remove.mutate({ ref })}
          onClose={close}
        >
          <p>
            Its payments stay in your activity. A link that you have sent can still be paid until it
            expires.
          </p>
        </Confirmation>
      )}
    </Card>
  );
}
