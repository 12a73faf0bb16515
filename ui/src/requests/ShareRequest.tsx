import { Download } from "lucide-react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { CopyButton } from "../components/CopyButton";
import { TextField } from "../components/Field";
import { Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { formatMoment } from "../format/time";
import { QrCode } from "../pay/QrCode";
import type { RequestDetails } from "../service/generated";

export function ShareRequest({ request }: { request: RequestDetails }) {
  const { signed, status, outstanding, asset } = request;
  if (status === "paid") return null;
  if (!signed) {
    return (
      <Notice tone="info" title="This wallet has no key to sign a link with">
        Give the payer your address and the reference. Its payment is matched all the same.
      </Notice>
    );
  }
  return (
    <Card
      title="Send it to the payer"
      description={`It asks for ${formatMoney(outstanding, asset)}, and can be paid until ${formatMoment(signed.expires)}. Anyone who gets it can read it.`}
    >
      <div className="stack centered">
        <QrCode text={signed.link} label="The request as a QR code" />
      </div>
      <TextField
        label="Link"
        readOnly
        value={signed.link}
        onChange={() => undefined}
        onFocus={(event) => event.target.select()}
      />
      <div className="row">
        <Button icon={Download} onClick={() => saveDownload(signed)}>
          Download file
        </Button>
        <CopyButton key={outstanding} text={signed.link}>
          Copy link
        </CopyButton>
      </div>
    </Card>
  );
}
