// The shared network, as the command line sees it. The tests check the page against this.

import type { Balance, LocalWallet, Payment, Status } from "../../src/service/generated";
import { tacit } from "./cli";

export const HOME = process.env.TACIT_TEST_HOME ?? "";
export const NODE = process.env.TACIT_TEST_NODE ?? "";

export function runAs<T = unknown>(wallet: string, ...words: string[]): Promise<T> {
  return tacit<T>(HOME, "--wallet", wallet, ...words);
}

export async function createWallets(...names: string[]): Promise<void> {
  for (const name of names) await tacit(HOME, "wallet", "new", name);
  await Promise.all(names.map((name) => runAs(name, "register")));
}

export async function addressOf(name: string): Promise<string> {
  const wallets = await tacit<LocalWallet[]>(HOME, "wallet", "list");
  const wallet = wallets.find((each) => each.name === name);
  if (!wallet) throw new Error(`the network has no wallet named ${name}`);
  return wallet.address;
}

export async function centsOf(wallet: string): Promise<number> {
  const { total } = await runAs<Balance>(wallet, "balance", "EUR");
  return Number(total.replace(".", ""));
}

/** The amounts that a wallet has sent or received under a reference. */
export async function amountsUnder(wallet: string, ref: string): Promise<string[]> {
  return (await paymentsUnder(wallet, ref)).map(({ amount }) => amount);
}

export async function statusesUnder(wallet: string, ref: string): Promise<Status[]> {
  return (await paymentsUnder(wallet, ref)).map(({ status }) => status);
}

async function paymentsUnder(wallet: string, ref: string): Promise<Payment[]> {
  const history = await runAs<Payment[]>(wallet, "history", "EUR");
  return history.filter((payment) => payment.ref === ref);
}

/** Makes all of a wallet's money spendable, so that the next call it submits is a payment. */
export async function refresh(wallet: string): Promise<void> {
  await runAs(wallet, "refresh", "EUR");
}

/** As the page writes them in American English. */
export function euros(cents: number): string {
  return `${(cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 })} EUR`;
}
