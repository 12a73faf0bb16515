import { ListLink } from "../approvals/ListLink";
import { useLists } from "../approvals/useLists";
import { Notice } from "../components/Notice";
import type { ListStatus } from "../service/generated";

const NEWS: Record<ListStatus, string> = {
  waiting: "It waits for approvals, and pays nothing until it has them.",
  approved: "It is approved, and pays each line on its day.",
  finished: "Its lines have been paid or cancelled.",
  rejected: "It was rejected.",
  withdrawn: "It was withdrawn.",
  lapsed: "It has lapsed.",
};

/** Leads to the lists that have a file's lines. */
export function ListedLines({ lists }: { lists: string[] }) {
  return lists.map((list) => <ListNotice key={list} list={list} />);
}

function ListNotice({ list }: { list: string }) {
  const status = useLists().data?.lists.find((each) => each.list === list)?.status;
  return (
    <Notice
      tone="info"
      title={`Lines of this file are in ${list}`}
      action={<ListLink list={list} />}
    >
      {status && NEWS[status]}
    </Notice>
  );
}
