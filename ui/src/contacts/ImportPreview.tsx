import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Figure, Figures } from "../components/Figures";
import { Notice } from "../components/Notice";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { countOf, formatNumber } from "../format/numbers";
import { asSentence, inGroupsOfFour } from "../format/text";
import type { ContactImport, ContactOutcome, ImportedContact } from "../service/generated";

/** In the order in which the lines are listed, so that what needs a look comes first. */
const OUTCOMES = {
  conflict: { tone: "bad", title: "Conflict" },
  updated: { tone: "warning", title: "Updated" },
  new: { tone: "good", title: "New" },
  unchanged: { tone: "neutral", title: "Unchanged" },
} as const satisfies Record<ContactOutcome, object>;

const COLUMNS: Column<ImportedContact>[] = [
  { title: "Line", cell: ({ line }) => line },
  { title: "Name", cell: ({ name }) => <UserText>{name}</UserText> },
  {
    title: "Account",
    cell: ({ address, iban }) => (
      <div className="contact-account">
        <code className="hint">{address}</code>
        {iban !== null && <span className="hint">IBAN {inGroupsOfFour(iban)}</span>}
      </div>
    ),
  },
  {
    title: "Outcome",
    cell: ({ outcome, cause }) => (
      <>
        <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].title}</Badge>
        {cause !== null && <p className="contact-account hint">{asSentence(cause)}</p>}
      </>
    ),
  },
];

interface Props {
  preview: ContactImport;
  busy: boolean;
  onImport: () => void;
}

export function ImportPreview({ preview, busy, onImport }: Props) {
  const { new: added, updated, unchanged, conflicts, lines, notes } = preview;
  const rows = Object.keys(OUTCOMES).flatMap((kind) =>
    lines.filter(({ outcome }) => outcome === kind),
  );
  return (
    <>
      <Figures>
        <Figure label="New">{formatNumber(added)}</Figure>
        <Figure label="Updated">{formatNumber(updated)}</Figure>
        <Figure label="Unchanged">{formatNumber(unchanged)}</Figure>
        <Figure label="In conflict">{formatNumber(conflicts)}</Figure>
      </Figures>
      {notes.length > 0 && <Notice tone="info">{notes.map(asSentence).join(" ")}</Notice>}
      {conflicts > 0 ? (
        <Notice tone="bad" title={`${countOf(conflicts, "line")} cannot be imported`}>
          Nothing is imported while a line is in conflict. Correct the file, and choose it again.
        </Notice>
      ) : added + updated === 0 ? (
        <Notice tone="good" title="You have all of these contacts already" />
      ) : (
        <Button variant="primary" busy={busy} onClick={onImport}>
          Import {countOf(added + updated, "contact")}
        </Button>
      )}
      <Table label="Lines of the file" columns={COLUMNS} rows={rows} />
    </>
  );
}
