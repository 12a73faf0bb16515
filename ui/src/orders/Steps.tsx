import { Check } from "lucide-react";
import { Spinner } from "../components/Spinner";
import type { Status } from "../service/generated";
import "./Steps.css";

type Underway = Exclude<Status, "failed">;
type Step = Record<"before" | "after", [title: string, detail: string]>;

const STEPS_DONE: Record<Underway, number> = { unsent: 0, submitted: 1, paid: 2, settled: 3 };

export function Steps({ status, preparing }: { status: Underway; preparing: string }) {
  const done = STEPS_DONE[status];
  const steps: Step[] = [
    { before: ["Preparing", preparing], after: ["Sent", "It has left this computer"] },
    { before: ["Paying", "Waiting for the network to accept it"], after: ["Paid", "It is final"] },
    {
      before: ["Settling", "Updating the balances"],
      after: ["Settled", "The balances are updated"],
    },
  ];

  return (
    <>
      <ol className="steps" aria-label="Progress">
        {steps.map(({ before, after }, index) => {
          const [title, detail] = index < done ? after : before;
          return (
            <li key={index} data-done={index < done} aria-current={index === done && "step"}>
              <span className="step-mark">
                {index < done ? <Check /> : index === done && <Spinner />}
              </span>
              <div>
                <strong>{title}</strong>
                <p className="hint">{index <= done && detail}</p>
              </div>
            </li>
          );
        })}
      </ol>
      <p className="visually-hidden" role="status">
        {steps[done]?.before[0] ?? "Settled"}
      </p>
    </>
  );
}
