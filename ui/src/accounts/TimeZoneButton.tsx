import { useQueryClient } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { SelectField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { useTimeZone } from "./useTimeZone";

/** Shows the company's time zone, and lets the user change it. */
export function TimeZoneButton() {
  const zone = useTimeZone();
  const [changing, setChanging] = useState(false);
  if (zone === undefined) return null;
  return (
    <>
      <Button variant="quiet" icon={Globe} onClick={() => setChanging(true)}>
        Time zone: {zone}
      </Button>
      {changing && <TimeZoneDialog current={zone} onClose={() => setChanging(false)} />}
    </>
  );
}

function TimeZoneDialog({ current, onClose }: { current: string; onClose: () => void }) {
  const [zone, setZone] = useState(current);
  const client = useQueryClient();
  const save = useAction("page_set_time_zone", {
    onSuccess() {
      onClose();
      // Any view may show days.
      void client.invalidateQueries();
    },
  });
  const zones = new Set(["UTC", current, ...Intl.supportedValuesOf("timeZone")]);
  return (
    <Dialog title="Your company's time zone" onClose={onClose}>
      <Form onSubmit={() => save.mutate({ time_zone: zone })}>
        <SelectField
          label="Time zone"
          hint="It decides where a day starts, for statements, filters and scheduled payments. All the wallets on this computer share it."
          options={[...zones]}
          value={zone}
          onChange={setZone}
        />
        <ErrorNotice error={save.error} />
        <Button submit variant="primary" busy={save.isPending}>
          Save time zone
        </Button>
      </Form>
    </Dialog>
  );
}
