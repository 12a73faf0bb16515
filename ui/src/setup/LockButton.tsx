import { Lock } from "lucide-react";
import { navigate } from "../browser/route";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";

export function LockButton({ children }: { children?: string }) {
  const lock = useAction("page_lock", {
    async onSuccess(state) {
      await adoptState(state);
      // The address may name a payment or a payee of this wallet's.
      navigate();
    },
  });
  return (
    <>
      <Button
        variant="quiet"
        icon={Lock}
        label={children ?? "Lock wallet"}
        busy={lock.isPending}
        onClick={() => lock.mutate({})}
      >
        {children}
      </Button>
      {lock.isError && (
        <Dialog title="The wallet could not be locked" onClose={lock.reset}>
          <ErrorNotice error={lock.error} />
        </Dialog>
      )}
    </>
  );
}
