import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeError } from "../format/text";
import { NeedsApproval } from "../service/errors";
import { DownloadButton } from "./DownloadButton";
import "./Notice.css";

const ICONS = { info: Info, good: CircleCheck, warning: TriangleAlert, bad: CircleAlert };

interface Props {
  tone: keyof typeof ICONS;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {action && <div className="notice-actions row">{action}</div>}
    </div>
  );
}

/** Shows nothing while there is no error. Any call of a joint account can end in a proposal. */
export function ErrorNotice(props: { error: Error | null } & Pick<Props, "title" | "action">) {
  const { error, ...notice } = props;
  if (!error) return null;
  if (error instanceof NeedsApproval) {
    return (
      <div className="stack tight" role="alert">
        <Notice tone="info" title="This needs the owners' approvals">
          Nothing has been sent. Each owner who approves, you too, opens the proposal&apos;s file.
          If it is only a first step, repeat this once it is approved.
        </Notice>
        <DownloadButton file={error.proposal}>Download proposal</DownloadButton>
      </div>
    );
  }
  return (
    <Notice tone="bad" {...notice}>
      {describeError(error)}
    </Notice>
  );
}
