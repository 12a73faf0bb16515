import { Search } from "lucide-react";
import { useId, type ComponentProps, type ReactNode, type Ref } from "react";
import "./Field.css";

interface Described {
  label: string;
  optional?: boolean;
  hint?: ReactNode;
  problem?: string;
}

interface Controlled {
  value: string;
  onChange: (value: string) => void;
}

type InputProps = Omit<ComponentProps<"input">, keyof Controlled>;

// A spelling checker may send what is typed to another host.
const PRIVATE_TYPING = { autoComplete: "off", autoCapitalize: "none", spellCheck: false };

export function TextField(props: Described & Controlled & InputProps) {
  const { label, optional, hint, problem, onChange, ...input } = props;
  return (
    <Field {...{ label, optional, hint, problem }}>
      {(control) => (
        <input
          {...PRIVATE_TYPING}
          required={!optional}
          {...input}
          {...control}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function SearchField({ label, value, onChange }: { label: string } & Controlled) {
  return (
    <div className="field search-field">
      <Search />
      <input
        {...PRIVATE_TYPING}
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export function TextAreaField(props: Described & Controlled & { ref?: Ref<HTMLTextAreaElement> }) {
  const { ref, value, onChange, ...described } = props;
  return (
    <Field {...described}>
      {(control) => (
        <textarea
          ref={ref}
          {...PRIVATE_TYPING}
          {...control}
          required={!described.optional}
          rows={4}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function SelectField(props: Described & Controlled & { options: string[]; none?: string }) {
  const { value, onChange, options, none, ...described } = props;
  return (
    <Field {...described}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value)}>
          {none !== undefined && <option value="">{none}</option>}
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      )}
    </Field>
  );
}

function Field(
  props: Described & {
    children: (control: {
      id: string;
      "aria-invalid": boolean;
      "aria-describedby": string;
    }) => ReactNode;
  },
) {
  const { label, optional, hint, problem, children } = props;
  const id = useId();
  const notesId = useId();
  return (
    <div className="field">
      <label htmlFor={id}>
        {label}
        {optional && <span className="hint"> (optional)</span>}
      </label>
      {children({ id, "aria-invalid": problem !== undefined, "aria-describedby": notesId })}
      <div id={notesId} className="field-notes">
        {problem !== undefined && (
          <p className="field-problem" role="alert">
            {problem}
          </p>
        )}
        {hint && <p className="hint">{hint}</p>}
      </div>
    </div>
  );
}
