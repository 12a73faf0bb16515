import { Fact } from "../components/Facts";
import { UserText } from "../components/UserText";
import type { Payment } from "../service/generated";

/** A payment's circle and cycle, if it has them, as rows of `Facts`. */
export function CircleFacts({ payment }: { payment: Pick<Payment, "circle" | "cycle"> }) {
  const { circle, cycle } = payment;
  return (
    <>
      {circle !== null && (
        <Fact label="Circle">
          <UserText>{circle}</UserText>
        </Fact>
      )}
      {cycle !== null && <Fact label="Cycle">{cycle}</Fact>}
    </>
  );
}
