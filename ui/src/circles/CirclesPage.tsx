import { Orbit, Plus } from "lucide-react";
import { useState } from "react";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { CircleCard } from "./CircleCard";
import { CreateCircleDialog } from "./CreateCircleDialog";
import { useCircles } from "./useCircles";

export function CirclesPage() {
  const { wallet } = useSession();
  const query = useCircles();
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title="Circles"
      description="A circle hides which of its members you pay, and lets them settle only the net of what they owe each other."
      actions={
        !wallet.view_only && (
          <Button icon={Plus} onClick={() => setCreating(true)}>
            Create a circle
          </Button>
        )
      }
    >
      <Loaded query={query} what="your circles">
        {(circles) =>
          circles.length === 0 ? (
            <Empty icon={Orbit} title="No circles yet">
              Your circles appear here, and so do invitations to other people&apos;s.
            </Empty>
          ) : (
            <div className="columns">
              {circles.map((circle) => (
                <CircleCard key={circle.name} circle={circle} />
              ))}
            </div>
          )
        }
      </Loaded>
      {creating && <CreateCircleDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
