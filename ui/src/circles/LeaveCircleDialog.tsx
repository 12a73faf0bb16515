import { Confirmation } from "../components/Confirmation";
import { UserText } from "../components/UserText";
import type { Circle } from "../service/generated";
import { useCircleChange } from "./useCircles";

/** Declining an invitation is leaving before one has joined. */
export function LeaveCircleDialog({ circle, onClose }: { circle: Circle; onClose: () => void }) {
  const { name, joined } = circle;
  const leave = useCircleChange("page_leave_circle", onClose);
  return (
    <Confirmation
      title={joined ? "Leave this circle?" : "Decline this invitation?"}
      verb={joined ? "Leave for good" : "Decline for good"}
      action={leave}
      onConfirm={() => leave.mutate({ circle: name })}
      onClose={onClose}
    >
      <p>
        You cannot join <UserText>{name}</UserText> later. Every node will see your payments to and
        from its members, unless you share another circle with them.
      </p>
    </Confirmation>
  );
}
