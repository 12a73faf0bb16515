import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { isIrrevocable } from "./order";
import type { OrderControl } from "./useOrder";
import { WORDING } from "./wording";

/** Tells a user who has gone on to another view that their order did not go through. */
export function OrderAlert({ control, section }: { control: OrderControl; section?: string }) {
  const { kind, placed } = control;
  const wording = WORDING[kind];
  if (!placed?.halt || isIrrevocable(placed.status) || section === wording.section) return null;
  return (
    <Notice
      tone="bad"
      title={placed.status === "failed" ? wording.failed : wording.unknown}
      action={<ButtonLink href={href(wording.section)}>See why</ButtonLink>}
    >
      {formatMoney(placed.order.amount, placed.order.asset)}
    </Notice>
  );
}
