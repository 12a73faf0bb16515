import { FileDown } from "lucide-react";
import { saveDownload } from "../browser/files";
import type { Download } from "../service/generated";
import { Button } from "./Button";

export function DownloadButton({ file, children }: { file: Download; children: string }) {
  return (
    <Button variant="primary" icon={FileDown} onClick={() => saveDownload(file)}>
      {children}
    </Button>
  );
}
