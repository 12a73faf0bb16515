import { href, useRoute } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import { isIrrevocable, SECTIONS, showsOrder } from "./order";
import type { OrderControl } from "./useOrder";
import { WORDING } from "./wording";

/** Tells a user who has gone on to another view that their order did not go through. */
export function OrderAlert({ control }: { control: OrderControl }) {
  const { kind, placed } = control;
  const route = useRoute();
  const wording = WORDING[kind];
  if (!placed?.halt || isIrrevocable(placed.status) || showsOrder(route, kind)) return null;
  return (
    <Notice
      tone="bad"
      title={placed.status === "failed" ? wording.failed : wording.unknown}
      action={<ButtonLink href={href(SECTIONS[kind])}>See why</ButtonLink>}
    >
      {formatMoney(placed.order.amount, placed.order.asset)}
    </Notice>
  );
}
