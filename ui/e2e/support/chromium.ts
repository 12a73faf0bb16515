import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.TACIT_CHROMIUM ?? candidates.find(existsSync);
  if (found === undefined) throw new Error("install chromium, or set TACIT_CHROMIUM to its path");
  return found;
}
