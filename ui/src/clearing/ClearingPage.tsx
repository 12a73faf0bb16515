import { ArrowLeft, Orbit } from "lucide-react";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { href } from "../browser/route";
import { useCircles } from "../circles/useCircles";
import { ButtonLink } from "../components/Button";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { withoutDirectionControls } from "../format/text";
import { Clearing } from "./Clearing";

export function ClearingPage({ name }: { name: string }) {
  const query = useCircles();
  const circle = query.data?.find((each) => each.name === name && each.active);
  return (
    <Page
      title={circle ? `Clearing in ${withoutDirectionControls(circle.name)}` : "Clearing"}
      description="The members settle what they owe each other in one cycle, and only each one's net moves."
      actions={
        <ButtonLink variant="quiet" icon={ArrowLeft} href={href("circles")}>
          All circles
        </ButtonLink>
      }
    >
      <UnlessViewOnly>
        <Loaded query={query} what="the circle">
          {() =>
            circle ? (
              <Clearing circle={circle} />
            ) : (
              <Empty icon={Orbit} title="You are in no active circle of this name" />
            )
          }
        </Loaded>
      </UnlessViewOnly>
    </Page>
  );
}
