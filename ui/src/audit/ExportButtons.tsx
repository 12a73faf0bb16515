import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { ErrorNotice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { call } from "../service/call";
import type { AuditFormat, AuditQuery } from "../service/generated";

const FORMATS: AuditFormat[] = ["csv", "json"];

/** Saves all that a filter finds, oldest first. A file is saved only if it is complete. */
export function ExportButtons({ filter }: { filter: AuditQuery }) {
  const [written, setWritten] = useState(0);
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);

  const exporting = useMutation({
    async mutationFn(format: AuditFormat) {
      setWritten(0);
      const { signal } = (controller.current = new AbortController());
      const text = await readFile(filter, format, setWritten, signal);
      saveDownload({ file_name: `audit-${filter.asset}.${format}`, text });
    },
  });

  function stop() {
    exporting.reset();
    controller.current?.abort();
  }

  return (
    <>
      <div className="row">
        {FORMATS.map((format) => (
          <Button
            key={format}
            icon={Download}
            busy={exporting.isPending}
            onClick={() => exporting.mutate(format)}
          >
            Export {format.toUpperCase()}
          </Button>
        ))}
        {exporting.isPending && <Button onClick={stop}>Stop the export</Button>}
        <span className="hint" role="status">
          {exporting.isPending && `Read ${countOf(written, "payment")} so far.`}
          {exporting.isSuccess && `Exported ${countOf(written, "payment")}.`}
        </span>
      </div>
      <ErrorNotice error={exporting.error} title="Could not export the payments" />
    </>
  );
}

/** Each part becomes a blob at once, which the browser may keep on disk. */
async function readFile(
  filter: AuditQuery,
  format: AuditFormat,
  onProgress: (written: number) => void,
  signal: AbortSignal,
): Promise<Blob> {
  const parts: Blob[] = [];
  let params = { query: filter, format, written: 0 };
  for (;;) {
    const { text, written, next } = await call("page_export_audit", params, signal);
    if (text !== "") parts.push(new Blob([text]));
    onProgress(written);
    if (next === null) return new Blob(parts);
    params = { query: { ...filter, after: next }, format, written };
  }
}
