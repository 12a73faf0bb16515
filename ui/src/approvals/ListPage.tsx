import { ArrowLeft } from "lucide-react";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { withoutDirectionControls } from "../format/text";
import { ListAnswers } from "./ListAnswers";
import { ListBadge } from "./ListBadge";
import { ListFacts } from "./ListFacts";
import { ListFindings } from "./ListFindings";
import { ListLines, OtherLines } from "./ListLines";
import { ListTotals } from "./ListTotals";
import { useList } from "./useLists";

/** All that an owner weighs before answering a list, and what became of it. */
export function ListPage({ name }: { name: string }) {
  const back = (
    <ButtonLink variant="quiet" icon={ArrowLeft} href={href("approvals")}>
      All lists
    </ButtonLink>
  );
  return (
    <Page title="List of payments" actions={back}>
      <Loaded query={useList(name)} what="this list">
        {(list) => (
          <>
            <Card
              title={withoutDirectionControls(list.title) || list.list}
              description={list.list}
              actions={<ListBadge list={list} />}
            >
              <ListTotals list={list} />
              <ListFindings list={list} />
              <ListFacts list={list} />
              <ListAnswers list={list} />
            </Card>
            <OtherLines
              title="Payments that it replaces"
              description="These are cancelled in the step that approves this list."
              lines={list.replaces}
            />
            <OtherLines
              title="Payees that it drops"
              description="The last list like this one paid them, and this one does not."
              lines={list.dropped}
            />
            {list.matches > 0 && <ListLines list={list} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
