import { Stalls } from "../app/Stalls";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { ErrorNotice, Notice } from "../components/Notice";
import type { LocalWallet, Stall } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";
import { LockButton } from "./LockButton";
import { SetupPage } from "./SetupPage";

export function Register({ wallet, stalls }: { wallet: LocalWallet; stalls: Stall[] }) {
  const register = useAction("page_register", { onSuccess: adoptState });
  return (
    <SetupPage
      title="Open your account"
      description="Register once, and anyone on the network can pay you, even while you are away."
    >
      <Stalls stalls={stalls} />
      <Notice tone="info" title="Your address">
        <code>{wallet.address}</code>
      </Notice>
      <CopyButton text={wallet.address}>Copy address</CopyButton>
      <p className="hint">
        On most networks a member, such as your bank, must sponsor this address first.
      </p>
      <ErrorNotice error={register.error} />
      <Button variant="primary" busy={register.isPending} onClick={() => register.mutate({})}>
        {register.isPending ? "Registering…" : "Register"}
      </Button>
      <LockButton>Use another wallet</LockButton>
    </SetupPage>
  );
}
