import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { AmountFields, readTyped } from "../app/AmountFields";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { DownloadButton } from "../components/DownloadButton";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice, Notice } from "../components/Notice";
import type { Balance } from "../service/generated";
import { useAction } from "../service/queries";
import { OfferTerms } from "./OfferTerms";

const LIFETIMES = { hour: "An hour", day: "A day", week: "A week" };
const SECONDS = { hour: 3_600, day: 86_400, week: 604_800 };

interface Props {
  balances: Balance[];
  /** The assets that the form starts with. */
  given: Balance;
  taken: Balance;
}

export function MakeOffer({ balances, given, taken }: Props) {
  const { wallet } = useSession();
  const [party, setParty] = useState("");
  const [give, setGive] = useState({ text: "", balance: given });
  const [take, setTake] = useState({ text: "", balance: taken });
  const [ref, setRef] = useState("");
  const [lifetime, setLifetime] = useState<keyof typeof SECONDS>("hour");
  const [isChecked, setChecked] = useState(false);
  const [hasReturned, setReturned] = useState(false);
  const propose = useAction("page_propose_swap");

  function submit() {
    setChecked(true);
    const [giving, taking] = [readTyped(give), readTyped(take)];
    if ("problem" in giving || "problem" in taking) return;
    propose.mutate({
      payer: wallet.address,
      party: party.trim(),
      give: { amount: giving.amount, asset: give.balance.asset },
      take: { amount: taking.amount, asset: take.balance.asset },
      ref: ref.trim(),
      seconds: SECONDS[lifetime],
    });
  }

  function backToForm() {
    propose.reset();
    setReturned(true);
  }

  if (propose.data) {
    const { offer, file } = propose.data;
    return (
      <Card
        key="ready"
        step
        title="Your offer is ready"
        description="Check it, and send its file to the other party, who can then accept it without asking you."
      >
        <OfferTerms {...offer} />
        <Notice tone="info" title="An offer reserves no money">
          Any payment that you make in {offer.swap.proposer.asset} voids it.
        </Notice>
        <div className="row">
          <DownloadButton file={file}>Download offer</DownloadButton>
          <Button onClick={backToForm}>Back to the form</Button>
        </div>
      </Card>
    );
  }
  return (
    <Card title="Make an offer" step={hasReturned}>
      <Form onSubmit={submit}>
        <AccountField label="Other party" value={party} onChange={setParty} />
        <AmountFields
          label="You give"
          assetLabel="Given in"
          {...{ balances, isChecked }}
          value={give}
          onChange={setGive}
        />
        <AmountFields
          label="You get"
          assetLabel="Received in"
          {...{ balances, isChecked }}
          value={take}
          onChange={setTake}
        />
        <TextField
          label="Reference"
          optional
          hint="For both payments. Up to 35 characters."
          value={ref}
          onChange={setRef}
        />
        <Choice
          label="The offer lasts"
          options={LIFETIMES}
          value={lifetime}
          onChange={setLifetime}
        />
        <ErrorNotice error={propose.error} />
        <Button submit variant="primary" busy={propose.isPending}>
          Make the offer
        </Button>
      </Form>
    </Card>
  );
}
