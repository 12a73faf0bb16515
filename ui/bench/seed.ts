import { execFile } from "node:child_process";
import { realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { ENVIRONMENT, PROGRAM, tacit } from "../e2e/support/cli";
import { addressOf, NODE, runAs } from "../e2e/support/devnet";
import type { LocalWallet } from "../src/service/generated";

export const WALLET = "company";

export interface Sizes {
  contacts: number;
  scheduled: number;
  payments: number;
}

const DAY_MS = 86_400_000;

/** Lines of different amounts, which fall due over the year that starts in two days. */
function datedLines(count: number, payees: string[]): string {
  const lines = Array.from({ length: count }, (_, line) => {
    const day = new Date(Date.now() + (2 + (line % 365)) * DAY_MS).toISOString().slice(0, 10);
    const amount = (1 + line / 100).toFixed(2);
    return [payees[line % payees.length], amount, "EUR", `invoice-${line}`, day].join(",");
  });
  return ["payee,amount,asset,ref,date", ...lines].join("\n");
}

/** Makes a home with one funded wallet. All of it is real but the history before its funds. */
export async function seed(home: string, { contacts, scheduled, payments }: Sizes): Promise<void> {
  const { address } = await tacit<LocalWallet>(home, "wallet", "new", WALLET);
  await tacit(home, "--node", NODE, "register");
  await runAs("issuer", "issue", address, "1000000", "EUR");

  // These print a line for each of thousands, which nobody reads.
  const run = (program: string, ...words: string[]) =>
    promisify(execFile)(program, words, { env: ENVIRONMENT, maxBuffer: Infinity });
  const fillBooks = join(dirname(await realpath(PROGRAM)), "examples", "fill_books");
  await run(fillBooks, home, WALLET, `${contacts}`, `${payments}`);
  await run(PROGRAM, "--home", home, "contact", "import", join(home, "contacts.csv"));

  const file = join(home, "scheduled.csv");
  await writeFile(file, datedLines(scheduled, [await addressOf("bob"), await addressOf("carol")]));
  await run(PROGRAM, "--home", home, "pay-file", file, "--schedule", "--yes");
}
