import { useState } from "react";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { Notice } from "../components/Notice";
import { useHolderChange } from "./useHolders";

export function ApprovalRule({ asset, isRequired }: { asset: string; isRequired: boolean }) {
  const [wanted, setWanted] = useState<boolean | null>(null);
  return (
    <>
      <Notice
        tone="info"
        action={
          <Button onClick={() => setWanted(!isRequired)}>
            {isRequired ? "Allow every account" : "Require approval"}
          </Button>
        }
      >
        {isRequired ? "Only you and approved accounts" : "Every account"} can be paid in {asset}.
      </Notice>
      {wanted !== null && <RuleDialog asset={asset} on={wanted} onClose={() => setWanted(null)} />}
    </>
  );
}

function RuleDialog({ asset, on, onClose }: { asset: string; on: boolean; onClose: () => void }) {
  const change = useHolderChange("wallet_require_approval", onClose);
  return (
    <Confirmation
      title={on ? `Require approval to hold ${asset}?` : `Let every account hold ${asset}?`}
      verb="Change the rule"
      action={change}
      onConfirm={() => change.mutate({ asset, approval_required: on })}
      onClose={onClose}
    >
      <p>
        {on
          ? "Nobody can then pay an account that you have not approved, so approve your present holders first. The others keep their money, and can still spend or redeem it."
          : "Anyone can then be paid. Your approvals are kept, in case you require them again."}
      </p>
    </Confirmation>
  );
}
