import { useState } from "react";
import { Button } from "../components/Button";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { Notice } from "../components/Notice";

interface Props {
  isAllPaid: boolean;
  onNamed: (name: string) => void;
}

/** Paying a list twice must be deliberate, so it takes a name for the new run. */
export function NewRunForm({ isAllPaid, onNamed }: Props) {
  const [name, setName] = useState<string | null>(null);
  return (
    <>
      <Notice
        tone={isAllPaid ? "good" : "info"}
        title={isAllPaid ? "Everything in this file has been paid" : "Some lines were paid before"}
        action={name === null && <Button onClick={() => setName("")}>Pay it again…</Button>}
      >
        Loading a file a second time never pays it twice.
      </Notice>
      {name !== null && (
        <div className="narrow">
          <Form onSubmit={() => onNamed(name.trim())}>
            <TextField
              autoFocus
              label="Name of the new run"
              hint="Such as the month of a payroll. Each name pays the file once."
              pattern=".*\S.*"
              value={name}
              onChange={setName}
            />
            <Button submit>Check the new run</Button>
          </Form>
        </div>
      )}
    </>
  );
}
