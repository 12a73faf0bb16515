import { useEffect, useState } from "react";

const PAUSE_MS = 300;

/** The text as it was when the user last paused in typing it. */
export function useDebounced(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
