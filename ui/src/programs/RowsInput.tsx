import { useState, type ReactNode } from "react";
import type { Upload } from "../browser/files";
import { useDebounced } from "../browser/useDebounced";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { Busy } from "../components/Spinner";
import type { Params, Result } from "../service/call";
import type { Program } from "../service/generated";
import { useReadUpload } from "../service/queries";
import { HeadingFields } from "./HeadingFields";
import { RowsPreview } from "./RowsPreview";

export type RowsFile = Pick<Params<"page_read_rows">, "content" | "headings">;

interface Props {
  program: Program | undefined;
  columns: string[];
  hint: string;
  /** The call that reads the file, and sends nothing. */
  reader:
    | { method: "page_read_rows"; params: { program: string } }
    | { method: "page_check_join"; params: { party: string; id: string } };
  /** The user has chosen another file, or another heading. */
  onChange?: () => void;
  /** What can be done with a file, exactly as it was previewed. */
  children: (file: RowsFile, reading: Result<"page_read_rows">) => ReactNode;
}

/** Takes a file, with its headings for a program's columns, and previews it. */
export function RowsInput(props: Props) {
  const { columns, hint, onChange } = props;
  const [upload, setUpload] = useState<Upload | null>(null);
  const [typed, setTyped] = useState(columns.map(() => ""));
  const headings = Object.fromEntries(
    columns.flatMap((column, position) => {
      const heading = typed[position]?.trim();
      return heading ? [[column, heading]] : [];
    }),
  );
  const spelt = JSON.stringify(headings);
  const isTyping = useDebounced(spelt) !== spelt;

  return (
    <>
      <FileDrop
        label="Input file"
        hint={hint}
        upload={upload}
        onUpload={(chosen) => {
          onChange?.();
          setUpload(chosen);
        }}
      />
      <HeadingFields
        {...{ columns, typed }}
        onChange={(changed) => {
          onChange?.();
          setTyped(changed);
        }}
      />
      {upload &&
        (isTyping ? <Busy>Loading the file…</Busy> : <Rows {...props} {...{ upload, headings }} />)}
    </>
  );
}

function Rows(props: Props & { upload: Upload; headings: RowsFile["headings"] }) {
  const { program, columns, reader, upload, headings, children } = props;
  const query = useReadUpload(reader.method, upload, { ...reader.params, headings });
  return (
    <Loaded query={query} what="the file">
      {(reading) => (
        <>
          <RowsPreview {...{ program, columns, reading }} />
          {children({ content: upload.content, headings }, reading)}
        </>
      )}
    </Loaded>
  );
}
