import { ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import type { Balance } from "../service/generated";
import { useAssetsAs, useBalances } from "./useBalances";

interface Props {
  role: "issuer" | "auditor";
  children: (assets: [Balance, ...Balance[]]) => ReactNode;
}

/** Shows a view of the assets in which this wallet has a role, or says that there are none. */
export function RoleGate({ role, children }: Props) {
  const [first, ...others] = useAssetsAs(role);
  return (
    <Loaded query={useBalances()} what="your assets">
      {() =>
        first ? (
          children([first, ...others])
        ) : (
          <Empty icon={ShieldOff} title={`This wallet is not the ${role} of any asset`} />
        )
      }
    </Loaded>
  );
}
