import { Choice } from "../components/Choice";

const WAYS = { circle: "Through a circle", direct: "Directly" };

interface Props {
  direct: boolean;
  onDirect: (direct: boolean) => void;
}

/** Offers to pay directly where a circle would be used. */
export function RoutingChoice({ direct, onDirect }: Props) {
  return (
    <Choice
      label="How to pay"
      options={WAYS}
      value={direct ? "direct" : "circle"}
      onChange={(way) => onDirect(way === "direct")}
    />
  );
}
