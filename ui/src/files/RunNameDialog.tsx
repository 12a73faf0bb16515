import { useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";

interface Props {
  title: string;
  onNamed: (name: string) => void;
  onClose: () => void;
  children: string;
}

/** Paying something again must be deliberate, so it takes a name for the new run. */
export function RunNameDialog({ title, onNamed, onClose, children }: Props) {
  const [name, setName] = useState("");

  function submit() {
    onNamed(name.trim());
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <p className="muted">{children}</p>
      <Form onSubmit={submit}>
        <TextField
          label="Name of the new run"
          hint="Such as the month of a payroll. Each name pays the list once."
          pattern=".*\S.*"
          value={name}
          onChange={setName}
        />
        <Button submit variant="primary">
          Check the new run
        </Button>
      </Form>
    </Dialog>
  );
}
