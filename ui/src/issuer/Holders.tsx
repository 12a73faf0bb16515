import { useRef, useState } from "react";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { SelectField, TextAreaField } from "../components/Field";
import { Form } from "../components/Form";
import { Loaded } from "../components/Loaded";
import { ErrorNotice, Notice } from "../components/Notice";
import { Table } from "../components/Table";
import { countOf } from "../format/numbers";
import type { Balance } from "../service/generated";
import { ApprovalRule } from "./ApprovalRule";
import { useHolderChange, useHolders } from "./useHolders";

const CHANGES = { approve: "Approve", revoke: "Revoke" };
const LISTS = { approved: "Approved accounts", others: "Other holders" };

export function Holders({ assets }: { assets: [Balance, ...Balance[]] }) {
  const [asset, setAsset] = useState(assets[0].asset);
  return (
    <Card title="Holders" description="You can require that you approve whoever is paid.">
      <SelectField
        label="Asset"
        options={assets.map((each) => each.asset)}
        value={asset}
        onChange={setAsset}
      />
      <HoldersOf key={asset} asset={asset} />
    </Card>
  );
}

function HoldersOf({ asset }: { asset: string }) {
  const [list, setList] = useState<keyof typeof LISTS>("approved");
  const [change, setChange] = useState<keyof typeof CHANGES>("approve");
  const [typed, setTyped] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const approved = useHolders(asset, true);
  const others = useHolders(asset, false);
  const approval = useHolderChange("wallet_approve_holders", () => setTyped(""));

  const isRequired = approved.data?.[0]?.approval_required;
  const shown = list === "approved" ? approved : others;
  const accounts = shown.data?.flatMap((page) => page.accounts) ?? [];

  function submit() {
    const lines = typed.split("\n").filter((line) => line.trim() !== "");
    approval.mutate({ asset, accounts: lines, approved: change === "approve" });
  }

  function fillIn() {
    setChange("approve");
    setTyped(accounts.join("\n"));
    field.current?.focus();
  }

  return (
    <>
      {isRequired !== undefined && <ApprovalRule asset={asset} isRequired={isRequired} />}
      <Form onSubmit={submit}>
        <TextAreaField
          ref={field}
          label="Accounts"
          hint="Put one contact's name or one address on each line."
          value={typed}
          onChange={setTyped}
        />
        <Choice label="Approval" options={CHANGES} value={change} onChange={setChange} />
        <ErrorNotice error={approval.error} />
        <div role="status">
          {approval.data && (
            <Notice tone="good">
              You have {approval.data.approved ? "approved" : "revoked the approval of"}{" "}
              {countOf(approval.data.accounts.length, "account")}.
            </Notice>
          )}
        </div>
        <div className="row">
          <Button submit busy={approval.isPending}>
            {CHANGES[change]} accounts
          </Button>
        </div>
      </Form>
      <Choice label="Show" options={LISTS} value={list} onChange={setList} />
      <Loaded query={shown} what="the holders">
        {() =>
          accounts.length === 0 ? (
            !shown.hasNextPage && <p className="muted">There are none.</p>
          ) : (
            <Table
              label={LISTS[list]}
              rows={accounts}
              columns={[{ title: "Holder", cell: (address) => <Party inFull address={address} /> }]}
            />
          )
        }
      </Loaded>
      <div className="row">
        {shown.hasNextPage && (
          <Button busy={shown.isFetching} onClick={() => void shown.fetchNextPage()}>
            Load more holders
          </Button>
        )}
        {list === "others" && accounts.length > 0 && (
          <Button onClick={fillIn}>Put these in the form</Button>
        )}
      </div>
    </>
  );
}
