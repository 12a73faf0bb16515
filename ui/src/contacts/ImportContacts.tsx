import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { ErrorNotice } from "../components/Notice";
import { countOf, formatNumber } from "../format/numbers";
import { call } from "../service/call";
import { ImportPreview } from "./ImportPreview";
import { useContactChange } from "./useContactChange";

export function ImportContacts({ onClose }: { onClose: () => void }) {
  const [upload, setUpload] = useState<Upload | null>(null);
  const change = useContactChange("page_import_contacts");

  if (change.data) {
    const { new: added, updated } = change.data;
    return (
      <Card key="done" step title="Your contacts are imported">
        <p>
          The file added {countOf(added, "contact")} and updated {formatNumber(updated)}.
        </p>
        <Button onClick={onClose}>Done</Button>
      </Card>
    );
  }
  return (
    <Card
      step
      title="Import contacts"
      description="You see what each line will do before anything is saved."
      actions={
        <Button variant="quiet" onClick={onClose}>
          Cancel
        </Button>
      }
    >
      <FileDrop
        label="Table of contacts"
        hint="CSV or xlsx, with the columns name and address, and perhaps IBAN and key hash"
        upload={upload}
        onUpload={(next) => {
          change.reset();
          setUpload(next);
        }}
      />
      <ErrorNotice error={change.error} />
      {upload && (
        <Check
          upload={upload}
          busy={change.isPending}
          onImport={() => change.mutate({ content: upload.content })}
        />
      )}
    </Card>
  );
}

function Check(props: { upload: Upload; busy: boolean; onImport: () => void }) {
  const { upload, busy, onImport } = props;
  const query = useQuery({
    queryKey: ["page_preview_contacts", upload.id],
    queryFn: ({ signal }) => call("page_preview_contacts", { content: upload.content }, signal),
    gcTime: 0,
  });
  return (
    <Loaded query={query} what="the file">
      {(preview) => <ImportPreview {...{ preview, busy, onImport }} />}
    </Loaded>
  );
}
