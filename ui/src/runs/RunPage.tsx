import { useState } from "react";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { AllProgramsLink } from "../programs/AllProgramsLink";
import { jointResultAsCsv } from "../programs/resultAsCsv";
import { RunOutcome } from "../programs/RunOutcome";
import type { RunReport } from "../service/generated";
import { useRead } from "../service/queries";
import { Debt } from "./Debt";
import { JoinRun } from "./JoinRun";
import { ProgramText } from "./ProgramText";
import { RunParties } from "./RunParties";
import { RunProgress } from "./RunProgress";
import { stageOf } from "./stage";
import { Terms } from "./Terms";
import { useShownRun } from "./useRuns";

export function RunPage({ id }: { id: string }) {
  const query = useShownRun(id);
  return (
    <Page
      title={query.data ? `Joint run of ${query.data.run.program}` : "Joint run"}
      actions={<AllProgramsLink />}
    >
      <Loaded query={query} what="this run">
        {(report) => <Run report={report} />}
      </Loaded>
    </Page>
  );
}

function Run({ report }: { report: RunReport }) {
  const { run, terms, result } = report;
  const program = useRead("page_programs", {}).data?.find(({ name }) => name === run.program);
  const role = terms.roles.find(({ name }) => name === run.role);
  const stage = stageOf(report);
  const [firstStage] = useState(stage);
  const [hasMoved, setHasMoved] = useState(false);
  if (stage !== firstStage && !hasMoved) setHasMoved(true);
  const hasOutputs = result !== null && Object.keys(result.outputs).length > 0;

  return (
    <>
      {result?.owed && <Debt id={run.id} owed={result.owed} step={hasMoved} />}
      {hasOutputs ? (
        <RunOutcome
          {...{ program, result }}
          asCsv={jointResultAsCsv}
          step={hasMoved && !result.owed}
        />
      ) : (
        <RunProgress key={stage} {...{ report, stage }} step={hasMoved} />
      )}
      <div className="columns">
        <div className="stack">
          <RunParties run={run} />
          <ProgramText text={terms.text} />
        </div>
        <div className="stack">
          <Terms {...{ terms, role }} />
          {role && (stage === "invited" || stage === "stopped") && (
            <Card
              title="Your answer"
              description={role.columns.length > 0 && "The file itself never leaves this computer."}
            >
              <UnlessViewOnly>
                <JoinRun {...{ run, role, program }} />
              </UnlessViewOnly>
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
