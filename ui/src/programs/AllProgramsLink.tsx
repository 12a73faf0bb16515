import { ArrowLeft } from "lucide-react";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";

export function AllProgramsLink() {
  return (
    <ButtonLink variant="quiet" icon={ArrowLeft} href={href("programs")}>
      All programs
    </ButtonLink>
  );
}
