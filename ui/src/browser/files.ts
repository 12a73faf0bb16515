import type { Base64, Download } from "../service/generated";

const MAX_MEBIBYTES = 32;

export interface Upload {
  /** Tells this reading of a file from every other, so nobody need compare contents. */
  id: string;
  name: string;
  bytes: number;
  content: Base64;
}

export async function readUpload(file: File): Promise<Upload> {
  if (file.size > MAX_MEBIBYTES * 2 ** 20) {
    throw new Error(`the web wallet reads files of up to ${MAX_MEBIBYTES} MiB`);
  }
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("the file could not be read"));
    reader.readAsDataURL(file);
  });
  const content = url.split(";base64,")[1] ?? "";
  return { id: crypto.randomUUID(), name: file.name, bytes: file.size, content };
}

export function saveDownload({
  file_name,
  text,
}: Download | { file_name: string; text: Blob }): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = file_name;
  link.click();
  URL.revokeObjectURL(link.href);
}
