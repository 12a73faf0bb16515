import { useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import type { Address } from "../service/generated";
import { useContactChange } from "./useContactChange";

export function AddContactDialog(props: { address?: Address; onClose: () => void }) {
  const [name, setName] = useState("");
  const [address, setAddress] = useState(props.address ?? "");
  const [iban, setIban] = useState("");
  const add = useContactChange("page_add_contact", props.onClose);

  function submit() {
    add.mutate({ name: name.trim(), address: address.trim(), iban: iban.trim() || undefined });
  }

  return (
    <Dialog title="Add a contact" onClose={props.onClose}>
      <Form onSubmit={submit}>
        <TextField label="Name" value={name} onChange={setName} />
        <TextField label="Address" value={address} onChange={setAddress} />
        <TextField
          label="IBAN"
          optional
          hint="A payment file that names this IBAN pays this contact."
          value={iban}
          onChange={setIban}
        />
        <ErrorNotice error={add.error} />
        <Button submit variant="primary" busy={add.isPending}>
          Save contact
        </Button>
      </Form>
    </Dialog>
  );
}
