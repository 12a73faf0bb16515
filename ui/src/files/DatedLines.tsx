import { formatDate } from "../accounts/days";
import { Choice } from "../components/Choice";
import { Notice } from "../components/Notice";
import { countOf } from "../format/numbers";
import type { FileLine, FileReport } from "../service/generated";
import { decide, type Asking } from "./answers";

const WAYS = { schedule: "Pay each on its day", skip: "Leave them out" };

/** The lines that are meant for a later day, and that no list has yet. */
function laterLines({ payments }: FileReport): FileLine[] {
  return payments.filter(({ due, list }) => due !== null && list === null);
}

/** Whether the user has said what is to become of every such line. */
export function areDatesAnswered({ report, answers }: Omit<Asking, "onAnswers">): boolean {
  return answers.schedule === true || laterLines(report).every(({ left_out }) => left_out);
}

/** Asks what is to become of the lines for later days. */
export function DatedLines({ report, answers, onAnswers }: Asking) {
  const lines = laterLines(report);
  const days = lines.flatMap(({ due }) => due ?? []).sort();
  const [first, last] = [days.at(0), days.at(-1)];
  if (first === undefined || last === undefined) return null;
  const places = new Set(lines.map(({ place }) => place));
  const way = answers.schedule ? "schedule" : answers.schedule === false ? "skip" : null;

  function choose(chosen: keyof typeof WAYS) {
    if (chosen === "skip") {
      onAnswers({ ...decide(answers, lines, "skip"), schedule: false });
    } else {
      const kept = answers.skip?.filter((place) => way !== "skip" || !places.has(place));
      onAnswers({ ...answers, skip: kept, schedule: true });
    }
  }

  return (
    <Notice
      tone={way === null ? "warning" : "info"}
      title={`The file has ${countOf(lines.length, "line")} for a later day`}
    >
      <Choice
        label={
          first === last
            ? `Due on ${formatDate(first)}`
            : `Due from ${formatDate(first)} to ${formatDate(last)}`
        }
        options={WAYS}
        value={way}
        onChange={choose}
      />
    </Notice>
  );
}
