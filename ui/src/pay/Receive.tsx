import { useSession } from "../app/session";
import { Card } from "../components/Card";
import { CopyButton } from "../components/CopyButton";
import { QrCode } from "./QrCode";

export function Receive() {
  const { address } = useSession().wallet;
  return (
    <Card
      className="narrow"
      title="Your address"
      description="It takes every asset on this network. You can be paid while your wallet is closed."
    >
      <div className="stack centered">
        <QrCode text={address} label="Your address as a QR code" />
        <code>{address}</code>
        <CopyButton text={address}>Copy address</CopyButton>
      </div>
    </Card>
  );
}
