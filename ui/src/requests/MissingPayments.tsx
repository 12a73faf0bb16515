import { Notice } from "../components/Notice";
import { formatMoment } from "../format/time";
import type { Time } from "../service/generated";

export function MissingPayments({ until }: { until: Time | null | undefined }) {
  if (!until) return null;
  return (
    <Notice tone="warning" title={`Payments up to ${formatMoment(until)} may not be counted`}>
      Your node no longer keeps them, so a request that was paid may look unpaid. An archive node
      has them all.
    </Notice>
  );
}
