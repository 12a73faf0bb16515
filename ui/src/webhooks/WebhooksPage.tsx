import { Plus, Trash2, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Outcome } from "../components/Outcome";
import { Page } from "../components/Page";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { asSentence } from "../format/text";
import { formatMoment } from "../format/time";
import type { Webhook } from "../service/generated";
import { useAction, useRead } from "../service/queries";
import { AddWebhookDialog } from "./AddWebhookDialog";

const POLL_MS = 3_000;

export function WebhooksPage() {
  return (
    <Page title="Webhooks">
      <Webhooks />
    </Page>
  );
}

function Webhooks() {
  const query = useRead("page_webhooks", {}, { refetchInterval: POLL_MS });
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string | null>(null);
  const [removed, setRemoved] = useState<string | null>(null);

  function close(gone: string | null) {
    setAdding(false);
    setRemoving(null);
    setRemoved(gone);
    void query.refetch();
  }

  const columns: Column<Webhook>[] = [
    { title: "Name", cell: ({ name }) => name },
    { title: "URL", cell: ({ url }) => <UserText>{url}</UserText> },
    { title: "State", cell: (webhook) => <WebhookState {...webhook} /> },
    {
      title: "Remove",
      alignEnd: true,
      cell: ({ name }) => (
        <Button
          variant="quiet"
          icon={Trash2}
          label={`Remove ${name}`}
          onClick={() => setRemoving(name)}
        />
      ),
    },
  ];
  return (
    <Card
      title="Tell other systems of your payments"
      description="Messages are sent while this wallet is unlocked here, or while tacit serve runs."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a webhook
        </Button>
      }
    >
      <Outcome>{removed && `The webhook ${removed} is removed.`}</Outcome>
      <Loaded query={query} what="your webhooks">
        {(webhooks) =>
          webhooks.length === 0 ? (
            <Empty icon={WebhookIcon} title="No webhooks yet">
              Your accounting software can get a signed message for each payment, and for each one
              that is late.
            </Empty>
          ) : (
            <Table label="Webhooks" columns={columns} rows={webhooks} />
          )
        }
      </Loaded>
      {adding && <AddWebhookDialog onClose={() => close(null)} />}
      {removing !== null && (
        <RemoveWebhookDialog
          name={removing}
          onRemoved={() => close(removing)}
          onClose={() => close(null)}
        />
      )}
    </Card>
  );
}

function WebhookState({ failure, last_delivery }: Webhook) {
  if (failure !== null) {
    return (
      <>
        <Badge tone="bad">Failing</Badge>
        <p className="hint">{asSentence(failure.reason)}</p>
        <p className="hint">Since: {formatMoment(failure.since)}</p>
        <p className="hint">Next try: {formatMoment(failure.next_attempt)}</p>
      </>
    );
  }
  if (last_delivery === null) return <Badge>Nothing sent yet</Badge>;
  return (
    <>
      <Badge tone="good">Working</Badge>
      <p className="hint">Last message: {formatMoment(last_delivery)}</p>
    </>
  );
}

function RemoveWebhookDialog(props: { name: string; onRemoved: () => void; onClose: () => void }) {
  const { name, onRemoved, onClose } = props;
  const remove = useAction("page_remove_webhook", { onSuccess: onRemoved });
  return (
    <Confirmation
      title="Remove this webhook?"
      verb="Remove"
      action={remove}
      onConfirm={() => remove.mutate({ name })}
      onClose={onClose}
    >
      <p>{name} gets no more messages, not even those that it has missed.</p>
    </Confirmation>
  );
}
