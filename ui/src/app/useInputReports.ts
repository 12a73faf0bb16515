import { useEffect } from "react";
import { call } from "../service/call";

const INPUTS = ["keydown", "pointerdown", "wheel", "click"] as const;
const PAUSE_MS = 1_000;

/** Tells the service that the user is still there, which puts its idle lock off. */
export function useInputReports(): void {
  useEffect(() => {
    const controller = new AbortController();
    let last = -Infinity;
    function report({ timeStamp }: Event) {
      if (timeStamp - last < PAUSE_MS) return;
      last = timeStamp;
      // A report that is lost can only bring the lock forward.
      call("page_note_input", {}).catch(() => undefined);
    }
    const options = { capture: true, passive: true, signal: controller.signal };
    for (const input of INPUTS) addEventListener(input, report, options);
    return () => controller.abort();
  }, []);
}
