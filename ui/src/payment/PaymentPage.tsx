import { ArrowLeft } from "lucide-react";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { useRead } from "../service/queries";
import { NetworkView } from "./NetworkView";
import { OwnView } from "./OwnView";
import { PaymentActions } from "./PaymentActions";
import { UnresolvedNotice } from "./UnresolvedNotice";

export function PaymentPage({ id }: { id: string }) {
  const query = useRead("wallet_payment", { id });
  return (
    <Page
      title="Payment"
      actions={
        <ButtonLink
          variant="quiet"
          icon={ArrowLeft}
          href={href("accounts", query.data?.asset ?? "")}
        >
          All activity
        </ButtonLink>
      }
    >
      <Loaded query={query} what="this payment">
        {(payment) => (
          <>
            <UnresolvedNotice payment={payment} />
            <div className="columns level">
              <OwnView payment={payment} />
              <NetworkView payment={payment} />
            </div>
            <PaymentActions payment={payment} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
