import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tacit } from "./cli";

/** Starts the network that all tests share, gives Alice money, and returns what ends it. */
export default async function startDevnet(): Promise<() => Promise<void>> {
  const home = await mkdtemp(join(tmpdir(), "tacit-web-"));
  const stop = async () => {
    await tacit(home, "devnet", "down");
    await rm(home, { recursive: true });
  };
  try {
    const { rpc } = await tacit<{ rpc: string[] }>(home, "devnet", "up", "--backend", "cpu");
    await tacit(home, "--wallet", "issuer", "issue", "alice", "100000", "EUR");
    // Tests run in other processes, which inherit these.
    process.env.TACIT_TEST_HOME = home;
    process.env.TACIT_TEST_NODE = rpc[0];
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
