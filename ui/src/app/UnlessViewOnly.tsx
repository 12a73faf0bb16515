import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../components/Empty";
import { useSession } from "./session";

/** Shows what needs a signature, or why this wallet cannot give one. */
export function UnlessViewOnly({ children }: { children: ReactNode }) {
  if (!useSession().wallet.view_only) return children;
  return (
    <Empty icon={Eye} title="This wallet is view-only">
      It reads balances and payments, but holds no key to sign with. An owner or a delegate can
      unlock it again, acting as their own wallet.
    </Empty>
  );
}
