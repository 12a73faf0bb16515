import { TextField } from "../components/Field";
import { useTimeZone } from "./useTimeZone";

/** Days such as "2027-01-31". Either may be empty. */
export interface Period {
  from: string;
  to: string;
}

export function PeriodFields(props: { period: Period; onChange: (period: Period) => void }) {
  const { period, onChange } = props;
  const zone = useTimeZone() ?? "your company's time zone";
  return (
    <>
      <div className="columns small">
        <TextField
          label="First day"
          optional
          type="date"
          value={period.from}
          onChange={(from) => onChange({ ...period, from })}
        />
        <TextField
          label="Last day"
          optional
          type="date"
          min={period.from}
          value={period.to}
          onChange={(to) => onChange({ ...period, to })}
        />
      </div>
      <p className="hint">Days run in {zone}. Leave both empty for everything.</p>
    </>
  );
}
