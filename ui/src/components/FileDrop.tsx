import { useMutation } from "@tanstack/react-query";
import { FileText, FileUp } from "lucide-react";
import { useState } from "react";
import { readUpload, type Upload } from "../browser/files";
import { formatBytes } from "../format/numbers";
import "./FileDrop.css";
import { ErrorNotice } from "./Notice";
import { UserText } from "./UserText";

interface Props {
  label: string;
  hint: string;
  upload: Upload | null;
  onUpload: (upload: Upload) => void;
}

/** The file input covers the whole area, so dropping, clicking and the keyboard are all native. */
export function FileDrop({ label, hint, upload, onUpload }: Props) {
  const [hovering, setHovering] = useState(false);
  const read = useMutation({ mutationFn: readUpload, onSuccess: (result) => onUpload(result) });

  function take(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) read.mutate(file);
    // Otherwise choosing the same file again, after mending it, would go unnoticed.
    input.value = "";
  }

  return (
    <>
      <div className="file-drop" data-hovering={hovering} data-filled={upload !== null}>
        {upload ? <FileText /> : <FileUp />}
        <div>
          <strong>{upload ? <UserText>{upload.name}</UserText> : "Drop a file, or browse"}</strong>
          <p className="hint">
            {upload ? `${formatBytes(upload.bytes)} · Drop or choose another to replace it` : hint}
          </p>
        </div>
        <input
          type="file"
          title=""
          aria-label={label}
          onChange={(event) => take(event.target)}
          onDragEnter={() => setHovering(true)}
          onDragLeave={() => setHovering(false)}
          onDrop={() => setHovering(false)}
        />
      </div>
      <ErrorNotice error={read.error} />
    </>
  );
}
