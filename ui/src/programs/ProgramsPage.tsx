import { Calculator } from "lucide-react";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { ProposeRun } from "../runs/ProposeRun";
import { RunList } from "../runs/RunList";
import { useRead } from "../service/queries";
import { AllProgramsLink } from "./AllProgramsLink";
import { ProgramList } from "./ProgramList";
import { ProgramRun } from "./ProgramRun";

export function ProgramsPage({ name }: { name?: string }) {
  const query = useRead("page_programs", {});
  const chosen = query.data?.find((program) => program.name === name);

  if (chosen) {
    return (
      <Page
        key={chosen.name}
        title={chosen.joint ? `Propose a run of ${chosen.name}` : `Run ${chosen.name}`}
        actions={<AllProgramsLink />}
      >
        <UnlessViewOnly>
          {chosen.joint ? (
            <ProposeRun program={chosen.name} terms={chosen.joint} />
          ) : (
            <ProgramRun program={chosen} />
          )}
        </UnlessViewOnly>
      </Page>
    );
  }
  return (
    <Page
      title="Programs"
      description="The network calculates on your numbers while they stay encrypted. In a joint program, several parties each bring their own, and only the result is opened."
    >
      <RunList />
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
