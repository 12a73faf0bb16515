import { useState } from "react";
import { Loaded } from "../components/Loaded";
import type { Circle } from "../service/generated";
import { CycleOutcome } from "./CycleOutcome";
import { CycleProgress } from "./CycleProgress";
import { EnterCycle } from "./EnterCycle";
import { BLANK_PLAN } from "./plan";
import { useCycleJob } from "./useCycleJob";

/** From a form, through a cycle, to its outcome, and round again. */
export function Clearing({ circle }: { circle: Circle }) {
  const query = useCycleJob(circle.name);
  const [plan, setPlan] = useState(BLANK_PLAN);
  const [hasMovedOn, setHasMovedOn] = useState(false);
  // Whichever tab has started a cycle, its outcome is to be shown.
  if (hasMovedOn && query.data && query.data.stage !== "ended") setHasMovedOn(false);

  return (
    <Loaded query={query} what="the cycle">
      {(job) =>
        job && job.stage !== "ended" ? (
          <CycleProgress job={job} />
        ) : job && !hasMovedOn ? (
          <CycleOutcome
            {...{ circle, job, plan }}
            onNext={(next) => {
              setPlan(next);
              setHasMovedOn(true);
            }}
          />
        ) : (
          <EnterCycle
            {...{ circle, plan }}
            takesFocus={hasMovedOn}
            onChange={setPlan}
            onStarted={() => setHasMovedOn(false)}
          />
        )
      }
    </Loaded>
  );
}
