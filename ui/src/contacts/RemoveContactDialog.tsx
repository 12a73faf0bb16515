import { Confirmation } from "../components/Confirmation";
import { UserText } from "../components/UserText";
import { useContactChange } from "./useContactChange";

export function RemoveContactDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const remove = useContactChange("page_remove_contact", onClose);
  return (
    <Confirmation
      title="Remove this contact?"
      verb="Remove"
      action={remove}
      onConfirm={() => remove.mutate({ name })}
      onClose={onClose}
    >
      <p>
        Your payments with <UserText>{name}</UserText> stay in your activity.
      </p>
    </Confirmation>
  );
}
