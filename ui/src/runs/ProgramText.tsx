import { Card } from "../components/Card";
import { withoutDirectionControls } from "../format/text";
import "./ProgramText.css";

export function ProgramText({ text }: { text: string }) {
  return (
    <Card
      title="The program"
      description="Nobody has checked its comments, which start with #. They are its author's words."
    >
      <pre className="program-text">
        <code>{withoutDirectionControls(text).trimEnd()}</code>
      </pre>
    </Card>
  );
}
