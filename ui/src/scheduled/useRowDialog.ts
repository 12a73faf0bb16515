import { useState } from "react";

export type RowAction = "change" | "cancel";

export interface DialogEnds {
  onDone: (news: string) => void;
  onClose: () => void;
}

/** The dialog that is open for a table's row. It keeps its row, since the table moves under it. */
export function useRowDialog<Row>() {
  const [asked, setAsked] = useState<{ action: RowAction; row: Row } | null>(null);
  const [news, setNews] = useState<string | null>(null);
  const ends: DialogEnds = {
    onDone(outcome) {
      setAsked(null);
      setNews(outcome);
    },
    onClose: () => setAsked(null),
  };

  function ask(action: RowAction, row: Row) {
    setNews(null);
    setAsked({ action, row });
  }

  return { asked, ask, news, ends };
}
