import { useEffect, useMemo, useState, type ReactNode } from "react";
import { useSession } from "../app/session";
import { Outbox } from "./outbox";
import { OutboxContext } from "./useOutbox";

export function OutboxProvider({ children }: { children: ReactNode }) {
  const { address } = useSession().wallet;
  const outbox = useMemo(() => new Outbox(address), [address]);
  const [shown, setShown] = useState<string[]>([]);
  useEffect(() => outbox.start(), [outbox]);
  return <OutboxContext value={{ outbox, shown, setShown }}>{children}</OutboxContext>;
}
