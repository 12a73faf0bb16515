import { useState } from "react";
import { useNeedsApprovals } from "../approvals/useLists";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { RoutingChoice } from "../orders/RoutingChoice";
import { Visibility } from "../orders/Visibility";
import type { FileJob } from "../service/generated";
import { useReadUpload } from "../service/queries";
import type { FileAnswers } from "./answers";
import { areDatesAnswered, DatedLines } from "./DatedLines";
import { FileFindings } from "./FileFindings";
import { FileLines } from "./FileLines";
import { GivenAnswers } from "./GivenAnswers";
import { ListedLines } from "./ListedLines";
import { PayFileDialog } from "./PayFileDialog";
import { planOf } from "./plan";
import { StatusReportButton } from "./StatusReportButton";

interface Props {
  upload: Upload;
  asset: string | undefined;
  direct: boolean;
  answers: FileAnswers;
  onDirect: (direct: boolean) => void;
  onAnswers: (answers: FileAnswers) => void;
  onStart: (job: FileJob) => void;
}

/** What a file would pay, and what stands in the way. */
export function FileCheck({ upload, asset, direct, answers, onDirect, onAnswers, onStart }: Props) {
  const [confirming, setConfirming] = useState(false);
  const needsApprovals = useNeedsApprovals();
  // The service lets later days pass, because `DatedLines` asks about them before anything is paid.
  const options = { ...answers, asset, direct, schedule: true };
  // The last report stays up while an answer is checked, but nothing can be paid from it.
  const query = useReadUpload("wallet_check_file", upload, options, { keepsLast: true });

  return (
    <Card step title="What is in the file">
      <Loaded query={query} what="the file">
        {(report) => {
          const { payments, problems } = report;
          const plan = planOf(payments, needsApprovals);
          const lists = new Set(payments.flatMap(({ list }) => list ?? []));
          const hasCircle = payments.some(({ circle }) => circle !== null);
          return (
            <>
              <FileFindings {...{ report, answers, onAnswers }} />
              <DatedLines {...{ report, answers, onAnswers }} />
              <ListedLines lists={[...lists]} />
              {plan && (direct || hasCircle) && <RoutingChoice {...{ direct, onDirect }} />}
              <Visibility sentences={report.visibility} />
              {problems.length === 0 && areDatesAnswered({ report, answers }) && plan && (
                <div className="row">
                  <Button
                    variant="primary"
                    busy={query.isPlaceholderData}
                    onClick={() => setConfirming(true)}
                  >
                    {plan.action}
                  </Button>
                </div>
              )}
              {payments.length > 0 && <FileLines lines={payments} />}
              <StatusReportButton
                method="wallet_file_status"
                params={{ ...options, content: upload.content, file_name: upload.name }}
              />
              {confirming && plan && (
                <PayFileDialog
                  {...{ upload, options, report, plan, onStart }}
                  onClose={() => setConfirming(false)}
                />
              )}
            </>
          );
        }}
      </Loaded>
      {/* An answer can be what the check fails on, such as a name that is too long. */}
      {!query.data && <GivenAnswers {...{ answers, onAnswers }} />}
    </Card>
  );
}
