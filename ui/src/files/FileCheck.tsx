import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { countOf } from "../format/numbers";
import { useReadUpload } from "../service/queries";
import { FileLines } from "./FileLines";
import { FileTotals, countUnpaid } from "./FileTotals";
import { NewRunForm } from "./NewRunForm";
import { PayFileDialog } from "./PayFileDialog";
import { Remarks } from "./Remarks";
import type { FileOptions, FileRun } from "./run";

interface Props {
  upload: Upload;
  options: FileOptions;
  onOptions: (options: FileOptions) => void;
  onStart: (run: FileRun) => void;
}

/** What a file would pay, and what stands in the way. */
export function FileCheck({ upload, options, onOptions, onStart }: Props) {
  const [confirming, setConfirming] = useState(false);
  const query = useReadUpload("page_check_file", upload, options);
  const { again } = options;
  const setAgain = (name?: string) => onOptions({ ...options, again: name });

  return (
    <Card step title="What is in the file">
      <Loaded query={query} what="the file">
        {(report) => {
          const { payments, problems, warnings } = report;
          const unpaid = countUnpaid(report);
          return (
            <>
              {again !== undefined && (
                <Notice
                  tone="info"
                  action={<Button onClick={() => setAgain(undefined)}>Leave this run</Button>}
                >
                  This is the run named “<UserText>{again}</UserText>”. What other runs paid does
                  not count towards it.
                </Notice>
              )}
              <Remarks
                tone="bad"
                title={`${countOf(problems.length, "problem")} to mend before anything is paid`}
                remarks={problems}
              />
              <Remarks tone="warning" title="Worth a look" remarks={warnings} />
              <FileTotals totals={report.totals} />
              {problems.length === 0 && unpaid > 0 && (
                <div className="row">
                  <Button variant="primary" onClick={() => setConfirming(true)}>
                    Pay {countOf(unpaid, "payment")}
                  </Button>
                </div>
              )}
              {payments.some((line) => line.status === "paid" || line.status === "settled") && (
                <NewRunForm isAllPaid={problems.length === 0 && unpaid === 0} onNamed={setAgain} />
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
    </Card>
  );
}
