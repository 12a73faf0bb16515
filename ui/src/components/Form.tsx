import type { ReactNode, SubmitEvent } from "react";
import { flushSync } from "react-dom";

/** A form that takes the user to the first field that its `onSubmit` found wrong. */
export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  function handleSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    flushSync(onSubmit);
    form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }

  return (
    <form className="stack" onSubmit={handleSubmit}>
      {children}
    </form>
  );
}
