import { ArrowLeft, Calculator } from "lucide-react";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { useRead } from "../service/queries";
import { ProgramList } from "./ProgramList";
import { ProgramRun } from "./ProgramRun";

export function ProgramsPage({ name }: { name?: string }) {
  const query = useRead("page_programs", {});
  const chosen = query.data?.find((program) => program.name === name);

  if (chosen) {
    return (
      <Page
        key={chosen.name}
        title={`Run ${chosen.name}`}
        actions={
          <ButtonLink variant="quiet" icon={ArrowLeft} href={href("programs")}>
            All programs
          </ButtonLink>
        }
      >
        <UnlessViewOnly>
          <ProgramRun program={chosen} />
        </UnlessViewOnly>
      </Page>
    );
  }
  return (
    <Page
      title="Programs"
      description="The network calculates on your numbers while they stay encrypted. Only you can read the result."
    >
      <Loaded query={query} what="the programs">
        {(programs) =>
          programs.length > 0 ? (
            <ProgramList programs={programs} />
          ) : (
            <Empty icon={Calculator} title="This network has no programs yet">
              An analyst adds one with <code>tacit program register</code>.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
