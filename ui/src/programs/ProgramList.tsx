import { ChevronRight } from "lucide-react";
import { href } from "../browser/route";
import { Badge } from "../components/Badge";
import { listOf } from "../format/text";
import type { Program } from "../service/generated";
import "./ProgramList.css";

export function ProgramList({ programs }: { programs: Program[] }) {
  const namesOf = (items: { name: string }[]) => listOf(items.map(({ name }) => name));
  return (
    <ul className="program-list">
      {programs.map(({ name, inputs, outputs, joint }) => (
        <li key={name}>
          <a className="card" href={href("programs", name)}>
            <span className="stack tight">
              <span className="row">
                <strong>{name}</strong>
                {joint && <Badge tone="outlined">Joint</Badge>}
              </span>
              <span className="hint">
                {joint ? `Roles: ${namesOf(joint.roles)}` : `Inputs: ${namesOf(inputs)}`}
              </span>
              <span className="hint">Results: {namesOf(outputs)}</span>
            </span>
            <ChevronRight />
          </a>
        </li>
      ))}
    </ul>
  );
}
