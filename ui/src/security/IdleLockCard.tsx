import { useSession } from "../app/session";
import { Card } from "../components/Card";
import { SelectField } from "../components/Field";
import { ErrorNotice, Notice } from "../components/Notice";
import { formatAge } from "../format/time";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";

const OFFERED_SECONDS = [5 * 60, 15 * 60, 60 * 60, 8 * 60 * 60, null];

function inWords(seconds: number | null): string {
  return seconds === null ? "Never" : `After ${formatAge(seconds)}`;
}

export function IdleLockCard() {
  const { wallet, acting, idleLockSeconds } = useSession();
  const change = useAction("page_set_idle_lock", { onSuccess: adoptState });
  const shown = change.isPending ? change.variables.seconds : idleLockSeconds;
  const limits = new Map([...OFFERED_SECONDS, shown].map((seconds) => [inWords(seconds), seconds]));

  function choose(words: string) {
    const seconds = limits.get(words);
    if (seconds !== undefined) change.mutate({ seconds });
  }

  return (
    <Card
      title="Lock when idle"
      description="The wallet locks when nobody uses this page, even if you have closed it. Work that is under way goes on."
    >
      <SelectField
        label="Lock the wallet"
        hint="This applies to every wallet on this computer."
        options={[...limits.keys()]}
        value={inWords(shown)}
        onChange={choose}
      />
      <ErrorNotice error={change.error} />
      {!wallet.has_passphrase && !acting?.has_passphrase && (
        <Notice tone="warning" title="This wallet has no passphrase">
          Anyone at this computer can unlock it. <code>tacit wallet passphrase</code> sets one.
        </Notice>
      )}
    </Card>
  );
}
