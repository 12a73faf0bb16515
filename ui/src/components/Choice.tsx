import { useId } from "react";
import "./Choice.css";

interface Props<T extends string> {
  label: string;
  /** Each value's text. */
  options: Partial<Record<T, string>>;
  /** Null until the user has chosen. */
  value: T | null;
  onChange: (value: T) => void;
}

/** A few alternatives, side by side. */
export function Choice<T extends string>({ label, options, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <fieldset className="choice">
      <legend>{label}</legend>
      <div className="choice-options">
        {(Object.keys(options) as T[]).map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {options[option]}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
