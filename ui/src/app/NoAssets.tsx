import { Coins } from "lucide-react";
import { Empty } from "../components/Empty";

export function NoAssets() {
  return (
    <Empty icon={Coins} title="This network has no assets yet">
      They appear here once its members have created them.
    </Empty>
  );
}
