import { Columns3 } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { TextField } from "../components/Field";

interface Props {
  columns: string[];
  /** For each column, what the user has typed as its heading. */
  typed: string[];
  onChange: (typed: string[]) => void;
}

/** Lets a file keep its own headings. */
export function HeadingFields({ columns, typed, onChange }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  if (!isOpen) {
    return (
      <Button variant="quiet" icon={Columns3} onClick={() => setIsOpen(true)}>
        My file has other headings
      </Button>
    );
  }
  return (
    <div className="columns small bottom" role="group" aria-label="The headings in your file">
      {columns.map((column, position) => (
        <TextField
          key={column}
          label={`Heading for ${column}`}
          placeholder={column}
          required={false}
          autoFocus={position === 0}
          value={typed[position] ?? ""}
          onChange={(heading) => onChange(typed.with(position, heading))}
        />
      ))}
    </div>
  );
}
