import { expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { ENVIRONMENT, PROGRAM } from "./cli";

export interface Service {
  /** With its token. */
  url: string;
  origin: string;
  token: string;
  stop: () => Promise<void>;
}

export interface ServiceOptions {
  home: string;
  wallet?: string;
  /** The wallet that signs in its place. */
  as?: string;
  node?: string;
  /** How many seconds a call waits for the network. */
  timeout?: number;
  /** The machine's time zone, as the variable TZ has it. */
  zone?: string;
}

/** Runs `tacit ui`, or the `command` that starts another service. */
export async function startService(
  { zone, ...options }: ServiceOptions,
  command = ["ui", "--no-open"],
): Promise<Service> {
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${String(value)}`);
  const child = spawn(PROGRAM, [...flags, "--json", ...command], {
    env: { ...ENVIRONMENT, TZ: zone ?? process.env.TZ },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const complaints = text(child.stderr);
  const exited = once(child, "exit");

  for await (const line of createInterface(child.stdout)) {
    const { url } = JSON.parse(line) as { url: string };
    const { origin, hash } = new URL(url);
    const stop = async () => {
      child.kill();
      await exited;
      expect(await complaints).not.toContain("panicked");
    };
    return { url, origin, token: hash.replace("#token=", ""), stop };
  }
  throw new Error(`tacit ui ended before it printed its link: ${await complaints}`);
}
