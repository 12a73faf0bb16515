import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { ErrorNotice, Notice } from "../components/Notice";
import type { FileAnswers } from "../files/answers";
import { FileFindings } from "../files/FileFindings";
import { FileLines } from "../files/FileLines";
import { countUnpaid } from "../files/FileTotals";
import { GivenAnswers } from "../files/GivenAnswers";
import { countOf } from "../format/numbers";
import { isIrrevocable } from "../format/status";
import type { Address, FileLine } from "../service/generated";
import { useReadUpload } from "../service/queries";

interface Props {
  circle: string;
  upload: Upload;
  answers: FileAnswers;
  without: Address[];
  /** The call that starting makes. */
  action: { isPending: boolean; error: Error | null };
  onAnswers: (answers: FileAnswers) => void;
  onStart: () => void;
}

/** What a file would put into a cycle, and what stands in the way. */
export function ClearingCheck(props: Props) {
  const { circle, upload, answers, without, action, onAnswers, onStart } = props;
  const options = { ...answers, circle };
  // The last report stays up while an answer is checked, but nothing can be started from it.
  const query = useReadUpload("page_check_clearing", upload, options, { keepsLast: true });
  const mustWait = ({ address, left_out, status }: FileLine) =>
    address !== null && without.includes(address) && !left_out && !isIrrevocable(status);

  return (
    <Card step title="What is in the file">
      <Loaded query={query} what="the file">
        {(report) => {
          const { payments, problems } = report;
          const unpaid = countUnpaid(report);
          const waiting = payments.filter(mustWait).length;
          return (
            <>
              <FileFindings {...{ report, answers, onAnswers }} />
              {waiting > 0 && (
                <Notice
                  tone="warning"
                  title={`This cycle will leave ${countOf(waiting, "line")} unpaid`}
                >
                  A line to a member who takes no part waits for a later cycle.
                </Notice>
              )}
              <ErrorNotice error={action.error} />
              {problems.length === 0 && unpaid > 0 && (
                <div className="row">
                  <Button
                    variant="primary"
                    busy={query.isPlaceholderData || action.isPending}
                    onClick={onStart}
                  >
                    Take part with {countOf(unpaid - waiting, "payment")}
                  </Button>
                </div>
              )}
              {payments.length > 0 && <FileLines lines={payments} />}
            </>
          );
        }}
      </Loaded>
      {/* An answer can be what the check fails on, such as a name that is too long. */}
      {!query.data && <GivenAnswers {...{ answers, onAnswers }} />}
    </Card>
  );
}
