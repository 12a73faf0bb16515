import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { Table, type Column } from "../components/Table";
import { formatBytes, formatNumber } from "../format/numbers";
import { listOf } from "../format/text";
import type { Program } from "../service/generated";

interface Item {
  name: string;
  detail: string;
  confidential: boolean;
}

const COLUMNS: Column<Item>[] = [
  {
    title: "What",
    cell: ({ name, detail }) => (
      <>
        {name}
        <p className="hint">{detail}</p>
      </>
    ),
  },
  {
    title: "Sent",
    alignEnd: true,
    cell: ({ confidential }) =>
      confidential ? <Badge tone="good">Encrypted</Badge> : <Badge tone="warning">Readable</Badge>,
  },
];

export function Disclosure({ program: { inputs, keys } }: { program: Program }) {
  const readable = inputs
    .filter(({ confidential }) => !confidential)
    .map(({ name }) => `“${name}”`);
  const items: Item[] = [
    ...inputs.map(({ name, confidential, least, most }) => ({
      name: `The column “${name}”`,
      detail: `Numbers from ${formatNumber(least)} to ${formatNumber(most)}`,
      confidential,
    })),
    {
      name: "The request",
      detail: "Your address, the program's name and the number of rows",
      confidential: false,
    },
    ...(keys.bytes > 0
      ? [
          {
            name: "Keys to calculate with",
            detail: `${formatBytes(keys.bytes)}. They decrypt nothing.`,
            confidential: false,
          },
        ]
      : []),
  ];
  return (
    <Card title="What leaves this computer" description="Other columns of the file stay here.">
      <Table label="What is sent" columns={COLUMNS} rows={items} />
      {readable.length > 0 && (
        <Notice tone="warning" title="This program does not encrypt every column">
          Anyone who can reach an executor can read {listOf(readable)}.
        </Notice>
      )}
    </Card>
  );
}
