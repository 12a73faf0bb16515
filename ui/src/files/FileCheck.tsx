import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { countOf } from "../format/numbers";
import { useReadUpload } from "../service/queries";
import type { FileAnswers } from "./answers";
import { DoubtfulLines } from "./DoubtfulLines";
import { FileLines } from "./FileLines";
import { FileTotals, countUnpaid } from "./FileTotals";
import { GivenAnswers } from "./GivenAnswers";
import { PaidBefore } from "./PaidBefore";
import { PayFileDialog } from "./PayFileDialog";
import { Questions } from "./Questions";
import { Remarks } from "./Remarks";
import type { FileRun } from "./run";

interface Props {
  upload: Upload;
  asset: string | undefined;
  answers: FileAnswers;
  onAnswers: (answers: FileAnswers) => void;
  onStart: (run: FileRun) => void;
}

/** What a file would pay, and what stands in the way. */
export function FileCheck({ upload, asset, answers, onAnswers, onStart }: Props) {
  const [confirming, setConfirming] = useState(false);
  const options = { ...answers, asset };
  // The last report stays up while an answer is checked, but nothing can be paid from it.
  const query = useReadUpload("page_check_file", upload, options, { keepsLast: true });

  return (
    <Card step title="What is in the file">
      <Loaded query={query} what="the file">
        {(report) => {
          const { payments, problems, warnings } = report;
          const faults = problems.filter(({ question }) => !question);
          const asking = { report, answers, onAnswers };
          const unpaid = countUnpaid(report);
          return (
            <>
              <Remarks
                tone="bad"
                title={`${countOf(faults.length, "problem")} to mend before anything is paid`}
                remarks={faults}
              />
              <Remarks tone="warning" title="Worth a look" remarks={warnings} />
              <PaidBefore {...asking} />
              <Questions {...asking} />
              <DoubtfulLines {...asking} />
              <GivenAnswers {...{ answers, onAnswers }} />
              <FileTotals totals={report.totals} />
              {problems.length === 0 && unpaid > 0 && (
                <div className="row">
                  <Button
                    variant="primary"
                    busy={query.isPlaceholderData}
                    onClick={() => setConfirming(true)}
                  >
                    Pay {countOf(unpaid, "payment")}
                  </Button>
                </div>
              )}
              {payments.length > 0 && <FileLines lines={payments} />}
              {confirming && (
                <PayFileDialog
                  {...{ upload, options, report, onStart }}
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
