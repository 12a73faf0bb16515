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
  if (state) return <Stage key={state.wallet?.name} state={state} serviceAnswers={!failure} />;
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
  const { wallet, wallets, node, registered } = state;
  return (
    <QueryClientProvider client={client}>
      {!wallet ? (
        <Entrance wallets={wallets} />
      ) : !node ? (
        <Connect />
      ) : registered === false ? (
        <Register wallet={wallet} stalls={node.stalls} />
      ) : (
        <SessionContext value={{ wallet, wallets, node, serviceAnswers }}>
          <Shell />
        </SessionContext>
      )}
    </QueryClientProvider>
  );
}
