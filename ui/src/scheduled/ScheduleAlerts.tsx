import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
import { asSentence } from "../format/text";
import { useScheduleState } from "./useSchedule";

/** Stands above every view for as long as a listed payment is late or was missed. */
export function ScheduleAlerts() {
  const { alerts = [], problems = 0 } = useScheduleState() ?? {};
  if (alerts.length === 0) return null;
  return (
    <Notice
      tone="bad"
      title="Your scheduled payments need attention"
      action={problems > 0 && <ButtonLink href={href("scheduled")}>See what is wrong</ButtonLink>}
    >
      {alerts.map(asSentence).join(" ")}
    </Notice>
  );
}
