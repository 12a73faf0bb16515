import { Members } from "../circles/Member";
import { Figure, Figures } from "../components/Figures";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { isZero } from "../format/amount";
import { countOf } from "../format/numbers";
import type { Position } from "../service/generated";

interface Props {
  position: Position;
  asset: string;
  isSettled?: boolean;
}

/** A member's gross sums in a cycle, its net, and the money that netting spares it. */
export function PositionFigures({ position, asset, isSettled }: Props) {
  const { owes, owed, net, saved, lines_out, lines_in, disputed } = position;
  const direction = isZero(net) ? undefined : net.startsWith("-") ? "out" : "in";
  return (
    <>
      <Figures>
        <Figure label={isSettled ? "You paid" : "You owe"} note={countOf(lines_out, "line")}>
          <Money amount={owes} asset={asset} />
        </Figure>
        <Figure
          label={isSettled ? "You received" : "You are owed"}
          note={countOf(lines_in, "line")}
        >
          <Money amount={owed} asset={asset} />
        </Figure>
        <Figure label="Net" note="The change in your balance">
          <Money amount={net.replace("-", "")} {...{ asset, direction }} />
        </Figure>
        <Figure label="Liquidity saved" note="Compared with paying gross">
          <Money amount={saved} asset={asset} />
        </Figure>
      </Figures>
      {disputed.length > 0 && (
        <Notice tone="warning" title="Some lines do not add up">
          The lines from <Members addresses={disputed} /> differ from their proven sum. Only that
          sum is booked, as a flagged payment.
        </Notice>
      )}
    </>
  );
}
