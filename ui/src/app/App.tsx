import { QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { Busy } from "../components/Spinner";
import { BadToken } from "../service/errors";
import type { State } from "../service/generated";
import { newQueryClient } from "../service/queries";
import { usePolledState } from "../service/state";
import { Connect } from "../setup/Connect";
import { Entrance } from "../setup/Entrance";
import { Register } from "../setup/Register";
import { SetupPage } from "../setup/SetupPage";
import { SessionContext } from "./session";
import { Shell } from "./Shell";
import { useInputReports } from "./useInputReports";

export function App() {
  const { data: state, error, errorUpdateCount } = usePolledState();
  // While there is no state, each new poll clears the error, which would make the page flicker.
  const [lastError, setLastError] = useState(error);
  if (error && error !== lastError) setLastError(error);
  const failure = state ? error : errorUpdateCount > 0 && lastError;

  if (failure instanceof BadToken) {
    return (
      <SetupPage title="Open your wallet from its link">
        <p className="muted">
          This page opens only from the link that <code>tacit ui</code> prints, and the link changes
          each time it starts. Use the newest one. Your money and your wallet are not affected.
        </p>
      </SetupPage>
    );
  }
  if (state) {
    const key = [state.wallet?.name, state.acting?.name].join("/");
    return <Stage key={key} state={state} serviceAnswers={!failure} />;
  }
  if (failure) {
    return (
      <SetupPage title="Your wallet is not answering">
        <p className="muted">
          Check that <code>tacit ui</code> is still running. This page keeps trying.
        </p>
      </SetupPage>
    );
  }
  return <Busy>Opening your wallet…</Busy>;
}

/** Keyed by the wallet, so that nothing read from one is left once it is locked. */
function Stage({ state, serviceAnswers }: { state: State; serviceAnswers: boolean }) {
  const [client] = useState(newQueryClient);
  const { wallet, wallets, acting, owners, node, registered } = state;
  useInputReports();
  return (
    <QueryClientProvider client={client}>
      {!wallet ? (
        <Entrance {...state} />
      ) : !node ? (
        <Connect />
      ) : registered === false ? (
        <Register {...{ wallet, acting, owners }} stalls={node.stalls} />
      ) : (
        <SessionContext
          value={{
            wallet: { ...wallet, view_only: (wallet.view_only || wallet.joint) && !acting },
            wallets,
            acting,
            owners,
            node,
            serviceAnswers,
            idleLockSeconds: state.idle_lock_seconds,
          }}
        >
          <Shell />
        </SessionContext>
      )}
    </QueryClientProvider>
  );
}
