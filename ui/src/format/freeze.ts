import type { Balance } from "../service/generated";

type Freeze = Pick<Balance, "asset" | "sending_frozen" | "receiving_frozen">;

/** Completes "This account…". */
export function describeFreeze({ asset, sending_frozen, receiving_frozen }: Freeze): string {
  if (sending_frozen && receiving_frozen) return `can neither send nor receive ${asset}`;
  if (sending_frozen) return `can receive ${asset}, but not send it`;
  if (receiving_frozen) return `can send ${asset}, but not receive it`;
  return `can send and receive ${asset}`;
}
