import { ArrowLeftRight } from "lucide-react";
import { useSession } from "../app/session";
import { UnlessViewOnly } from "../app/UnlessViewOnly";
import { chooseAsset, useBalances } from "../app/useBalances";
import { href } from "../browser/route";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { Tabs } from "../components/Tabs";
import { MakeOffer } from "./MakeOffer";
import { OpenOffer } from "./OpenOffer";

export function SwapsPage({ tab }: { tab?: string }) {
  const isOpening = tab === "open";
  const tabs = [
    { title: "Make an offer", href: href("swaps"), current: !isOpening },
    { title: "Open an offer", href: href("swaps", "open"), current: isOpening },
  ];
  return (
    <Page
      title="Swaps"
      description="Exchange one asset for another. Both sides are paid, or neither is."
    >
      <Tabs label="Offers" tabs={tabs} />
      <div className="narrow stack">
        {isOpening ? (
          <OpenOffer />
        ) : (
          <UnlessViewOnly>
            <MakeOfferIfAble />
          </UnlessViewOnly>
        )}
      </div>
    </Page>
  );
}

function MakeOfferIfAble() {
  const { owners, acting } = useSession();
  const query = useBalances();
  if (owners || acting) {
    return (
      <Empty icon={ArrowLeftRight} title="An offer needs the account's own key">
        A joint account or a delegate can accept an offer, so ask the other party to make it.
      </Empty>
    );
  }
  return (
    <Loaded query={query} what="your accounts">
      {(balances) => {
        const given = chooseAsset(balances);
        const taken = balances.find((each) => each !== given);
        return given && taken ? (
          <MakeOffer {...{ balances, given, taken }} />
        ) : (
          <Empty icon={ArrowLeftRight} title="A swap needs a network with two assets" />
        );
      }}
    </Loaded>
  );
}
