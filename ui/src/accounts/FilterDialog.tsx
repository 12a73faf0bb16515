import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { DIRECTIONS, type Filter } from "./filter";
import { PeriodFields } from "./PeriodFields";

const CHOICES = { both: "Both", ...DIRECTIONS };

interface Props {
  asset: string;
  filter: Filter;
  onApply: (filter: Filter) => void;
  onClose: () => void;
}

export function FilterDialog({ asset, filter, onApply, onClose }: Props) {
  const [period, setPeriod] = useState({ from: filter.from ?? "", to: filter.to ?? "" });
  const [direction, setDirection] = useState<keyof typeof CHOICES>(filter.direction ?? "both");
  const [party, setParty] = useState(filter.party ?? "");
  // Trying it first shows an unknown party here, where it can be corrected.
  const attempt = useAction("wallet_history");

  function submit() {
    const chosen = {
      from: period.from || undefined,
      to: period.to || undefined,
      direction: direction === "both" ? undefined : direction,
      party: party.trim() || undefined,
    };
    attempt.mutate({ asset, ...chosen, limit: 1 }, { onSuccess: () => onApply(chosen) });
  }

  return (
    <Dialog title="Filter your activity" onClose={onClose}>
      <Form onSubmit={submit}>
        <PeriodFields period={period} onChange={setPeriod} />
        <Choice label="Direction" options={CHOICES} value={direction} onChange={setDirection} />
        <AccountField label="Other party" optional value={party} onChange={setParty} />
        <ErrorNotice error={attempt.error} />
        <Button submit variant="primary" busy={attempt.isPending}>
          Apply
        </Button>
      </Form>
    </Dialog>
  );
}
