import { keepPreviousData } from "@tanstack/react-query";
import { HandCoins, SearchX } from "lucide-react";
import { useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import type { RequestStatus } from "../service/generated";
import { useRead } from "../service/queries";
import { MissingPayments } from "./MissingPayments";
import { RequestTable } from "./RequestTable";
import { STATUS_NAMES } from "./wording";

export function RequestList() {
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState<RequestStatus | "all">("all");
  const search = useDebounced(typed.trim());
  return (
    <Card title="Your requests" description="A payment counts for the request with its reference.">
      <SearchField label="Search requests" value={typed} onChange={setTyped} />
      <Choice
        label="Show"
        options={{ all: "All", ...STATUS_NAMES }}
        value={shown}
        onChange={setShown}
      />
      <Pages
        key={`${shown} ${search}`}
        status={shown === "all" ? undefined : shown}
        search={search}
      />
    </Card>
  );
}

function Pages({ status, search }: { status?: RequestStatus; search: string }) {
  // Where each page after the first began.
  const [starts, setStarts] = useState<string[]>([]);
  const query = useRead(
    "wallet_requests",
    { status, search, before: starts.at(-1) },
    { placeholderData: keepPreviousData, gcTime: 0 },
  );
  const busy = query.isPlaceholderData;
  return (
    <Loaded query={query} what="your requests">
      {({ requests, next, missing_until }) => (
        <>
          <MissingPayments until={missing_until} />
          {requests.length > 0 ? (
            <RequestTable requests={requests} />
          ) : next !== null || starts.length > 0 ? (
            <Empty icon={SearchX} title="No request matches in this part of the list" />
          ) : status || search ? (
            <Empty icon={SearchX} title="No request matches" />
          ) : (
            <Empty icon={HandCoins} title="No requests yet">
              Make a request, or import your invoices, to see here which of them are paid.
            </Empty>
          )}
          <div className="row">
            {starts.length > 0 && (
              <Button busy={busy} onClick={() => setStarts(starts.slice(0, -1))}>
                Newer requests
              </Button>
            )}
            {next !== null && (
              <Button busy={busy} onClick={() => setStarts([...starts, next])}>
                Earlier requests
              </Button>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}
