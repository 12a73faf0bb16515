import type { ReactNode } from "react";
import { isOutage } from "../service/errors";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";
import { Busy } from "./Spinner";

interface Props<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => Promise<unknown> };
  /** Completes "Loading…" and "Could not load…". */
  what: string;
  children: (data: T) => ReactNode;
}

/** A query's busy and failed states, around the view of its data. */
export function Loaded<T>({ query: { data, error, refetch }, what, children }: Props<T>) {
  const hasData = data !== undefined;
  // In an outage the last answer stays up, and a banner says that it may be old.
  const shownError = hasData && isOutage(error) ? null : error;
  return (
    <>
      <ErrorNotice
        error={shownError}
        title={`Could not load ${what}`}
        action={<Button onClick={() => void refetch()}>Try again</Button>}
      />
      {hasData ? children(data) : !error && <Busy>{`Loading ${what}…`}</Busy>}
    </>
  );
}
