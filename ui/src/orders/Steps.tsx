import { Check } from "lucide-react";
import { Spinner } from "../components/Spinner";
import type { Status } from "../service/methods";
import "./Steps.css";

type Underway = Exclude<Status, "failed">;

const STEPS_DONE: Record<Underway, number> = { unsent: 0, submitted: 1, paid: 2, settled: 3 };

export function Steps({ status, preparing }: { status: Underway; preparing: string }) {
  const done = STEPS_DONE[status];
  const steps = [
    { title: "Sent", awaited: preparing, reached: "It has left this computer" },
    { title: "Paid", awaited: "Waiting for the network to accept it", reached: "It is final" },
    { title: "Settled", awaited: "Updating both balances", reached: "Both balances are updated" },
  ];
  const current = steps[done];

  return (
    <>
      <ol className="steps" aria-label="Progress">
        {steps.map(({ title, awaited, reached }, index) => (
          <li key={title} data-done={index < done} aria-current={index === done && "step"}>
            <span className="step-mark">
              {index < done ? <Check /> : index === done && <Spinner />}
            </span>
            <div>
              <strong>{title}</strong>
              <p className="hint">{index < done ? reached : index === done && `${awaited}…`}</p>
            </div>
          </li>
        ))}
      </ol>
      <p className="visually-hidden" role="status">
        {current?.awaited ?? "Settled"}
      </p>
    </>
  );
}
