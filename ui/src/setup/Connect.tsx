import { ConnectForm } from "./ConnectForm";
import { LockButton } from "./LockButton";
import { SetupPage } from "./SetupPage";

export function Connect() {
  return (
    <SetupPage
      title="Connect to your network"
      description="Your wallet reaches the network through a node, which your bank or company runs."
    >
      <ConnectForm />
      <LockButton>Use another wallet</LockButton>
    </SetupPage>
  );
}
