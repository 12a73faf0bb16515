import { expect } from "@playwright/test";
import type { Vote } from "../src/service/generated";
import { expectAccessible } from "./support/accessibility";
import { alter, intercept } from "./support/calls";
import { tacit } from "./support/cli";
import { addressOf, HOME } from "./support/devnet";
import { test } from "./support/fixtures";
import { button, card } from "./support/steps";

// The shared network has no members, so the service's answers are altered.
test("a governor with no account reads a motion's risks, and votes", async ({ page, open }) => {
  await tacit(HOME, "wallet", "new", "governor");
  const address = await addressOf("governor");
  const votes: Vote[] = [];
  await alter(page, "page_motions", (motions) => {
    motions.governor = { address, member: "north" };
    motions.open.push({
      motion: 7,
      proposer: "south",
      proposal: "remove west",
      risks: ["south alone could halt finality"],
      ayes: [],
      nays: votes.map(({ governor }) => governor),
      needed: 3,
      last_block: 9000,
    });
  });
  await intercept(page, "page_vote", (route, vote) => {
    votes.push(vote);
    return route.fulfill({ json: { result: "Motion 7 is open." } });
  });
  await open({ wallet: "governor" });

  await button(page, "Vote against").click();
  await expect(page.getByRole("dialog")).toContainText(
    "Remove west.Afterwards, south alone could halt finality.",
  );
  await expectAccessible(page);
  await button(page, "Vote").click();
  await expect(card(page, "Open motions")).toContainText("Your voteAgainst");
  await expect(button(page, "Vote against")).toBeHidden();
  await expect(page.locator(":focus")).toHaveText("Motion 7 is open.");
  expect(votes).toEqual([{ governor: address, motion: 7, approve: false }]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
