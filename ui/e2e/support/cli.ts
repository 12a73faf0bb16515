import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";

export const PROGRAM =
  process.env.TACIT_BIN ?? resolve(import.meta.dirname, "../../../target/release/tacit");

/** A developer's own wallet, node or passphrase must not reach the tests. */
export const ENVIRONMENT = {
  ...process.env,
  TACIT_WALLET: undefined,
  TACIT_NODE: undefined,
  TACIT_PASSPHRASE: undefined,
  TACIT_BACKUP_PASSPHRASE: "for the books",
};

/** Runs the command line, and returns its JSON. */
export async function tacit<T = unknown>(home: string, ...words: string[]): Promise<T> {
  const command = ["--home", home, "--json", ...words];
  const { stdout } = await promisify(execFile)(PROGRAM, command, { env: ENVIRONMENT });
  return JSON.parse(stdout) as T;
}
