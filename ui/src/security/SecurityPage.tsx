import { Page } from "../components/Page";
import { BackupCard } from "./BackupCard";
import { IdleLockCard } from "./IdleLockCard";

export function SecurityPage() {
  return (
    <Page title="Security">
      <div className="columns">
        <BackupCard />
        <IdleLockCard />
      </div>
    </Page>
  );
}
