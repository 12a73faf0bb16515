import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { Button } from "../components/Button";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { parseAmount } from "../format/parseAmount";
import type { AuditQuery, Balance } from "../service/generated";

const KINDS = ["Transfer", "Issue", "Deposit", "Withdrawal", "Burn", "Swap", "Forced", "Cleared"];
const EMPTY = { account: "", kind: "", min: "", max: "", since: "", until: "" };

interface Props {
  balance: Balance;
  onSubmit: (query: AuditQuery) => void;
}

export function PaymentFilterForm({ balance, onSubmit }: Props) {
  const [draft, setDraft] = useState(EMPTY);
  const [attempted, setAttempted] = useState(false);

  const given = (field: keyof typeof EMPTY) => draft[field].trim() || undefined;
  const bind = (field: keyof typeof EMPTY) => ({
    value: draft[field],
    onChange: (value: string) => setDraft({ ...draft, [field]: value }),
  });
  const limit = (field: "min" | "max"): { amount?: string; problem?: string } =>
    given(field) === undefined ? {} : parseAmount(draft[field], balance);
  const bindLimit = (field: "min" | "max") => ({
    ...bind(field),
    problem: attempted ? limit(field).problem : undefined,
  });

  function submit() {
    setAttempted(true);
    if (limit("min").problem ?? limit("max").problem) return;
    onSubmit({
      asset: balance.asset,
      account: given("account"),
      kind: given("kind")?.toLowerCase(),
      min: limit("min").amount,
      max: limit("max").amount,
      since: given("since"),
      until: given("until"),
    });
  }

  return (
    <Form onSubmit={submit}>
      <div className="columns small">
        <TextField label="First day" optional type="date" {...bind("since")} />
        <TextField label="Last day" optional type="date" min={draft.since} {...bind("until")} />
        <TextField label="Least amount" optional inputMode="decimal" {...bindLimit("min")} />
        <TextField label="Greatest amount" optional inputMode="decimal" {...bindLimit("max")} />
        <AccountField label="Account" optional {...bind("account")} />
        <SelectField label="Kind" none="Any kind" options={KINDS} {...bind("kind")} />
      </div>
      <div className="row">
        <Button submit variant="primary">
          Read payments
        </Button>
      </div>
    </Form>
  );
}
