import { Stalls } from "../app/Stalls";
import { ProposalFileCard } from "../approvals/ProposalFileCard";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { ErrorNotice, Notice } from "../components/Notice";
import { Motions } from "../network/Motions";
import { useMotions } from "../network/useMotions";
import type { LocalWallet, Stall, State } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";
import { LockButton } from "./LockButton";
import { SetupPage } from "./SetupPage";

interface Props extends Pick<State, "acting" | "owners"> {
  wallet: LocalWallet;
  stalls: Stall[];
}

export function Register({ wallet, acting, owners, stalls }: Props) {
  const register = useAction("page_register", { onSuccess: adoptState });
  // A governor's key votes without an account, and seldom has one.
  const isGovernor = Boolean(useMotions().data?.governor);
  return (
    <SetupPage
      title="Open your account"
      description="Register once, and anyone on the network can pay you, even while you are away."
    >
      <Stalls stalls={stalls} />
      {isGovernor && <Motions />}
      <Notice tone="info" title="Your address">
        <code>{wallet.address}</code>
      </Notice>
      <CopyButton text={wallet.address}>Copy address</CopyButton>
      <p className="hint">
        On most networks a member, such as your bank, must sponsor this address first.
      </p>
      <ErrorNotice error={register.error} />
      {owners && !acting ? (
        <Notice tone="info">
          To register a joint account, unlock it acting as one of its owners.
        </Notice>
      ) : (
        <Button variant="primary" busy={register.isPending} onClick={() => register.mutate({})}>
          {register.isPending ? "Registering…" : "Register"}
        </Button>
      )}
      {owners && <ProposalFileCard {...{ owners, acting }} />}
      <LockButton>Use another wallet</LockButton>
    </SetupPage>
  );
}
