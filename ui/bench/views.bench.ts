// Times every view of the web wallet in a large home, and in one with a tenth as much.

import { expect, test, type Page } from "@playwright/test";
import { call } from "../e2e/support/calls";
import { startService, type Service } from "../e2e/support/service";
import { installClock, timeOpening } from "./opening";
import { seed, WALLET, type Sizes } from "./seed";

const SMALL: Sizes = { contacts: 1_000, scheduled: 1_000, payments: 10_000 };
const LARGE: Sizes = { contacts: 10_000, scheduled: 10_000, payments: 100_000 };
const ROUNDS = 9;
const AIM = 2;

/** The views that no navigation links to. Each is the first such link of another view. */
const DETAILS = [
  { name: "a payment", from: "#/accounts", link: "a.payment-row" },
  { name: "the list of scheduled lines", from: "#/approvals", link: "td a[href^='#/approvals/']" },
];
/** The views that read what the homes are filled with, so none of them may be missed. */
const REQUIRED = [
  "#/pay/contacts",
  "#/scheduled/payments",
  "#/scheduled/forecast",
  ...DETAILS.map(({ name }) => name),
];

/** Each view's URL, by its name. It follows every link of the navigation, and of any view's tabs. */
async function discoverViews(page: Page, service: Service): Promise<Map<string, string>> {
  await page.goto(service.url);
  const views = new Map([["#/accounts", `${service.origin}/#/accounts`]]);
  const fragmentsOf = (selector: string) =>
    page.locator(selector).evaluateAll((links) => links.map((it) => it.getAttribute("href") ?? ""));

  // The loop also visits the views that it adds.
  for (const [name, url] of views) {
    await timeOpening(page, url);
    for (const fragment of await fragmentsOf("nav a[href^='#/']")) {
      views.set(fragment, `${service.origin}/${fragment}`);
    }
    for (const detail of DETAILS.filter(({ from }) => from === name)) {
      const [first] = await fragmentsOf(detail.link);
      if (first) views.set(detail.name, `${service.origin}/${first}`);
    }
  }
  expect([...views.keys()]).toEqual(expect.arrayContaining(REQUIRED));
  return views;
}

function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)] ?? NaN;
}

test("each view, in a large home and in a small one", async ({ page }, testInfo) => {
  await installClock(page);
  const services: Service[] = [];
  try {
    const homes = [];
    for (const [name, sizes] of Object.entries({ small: SMALL, large: LARGE })) {
      console.log(`Filling the ${name} home: ${JSON.stringify(sizes)}`);
      const home = testInfo.outputPath(name);
      await seed(home, sizes);
      const service = await startService({ home, wallet: WALLET });
      services.push(service);
      // Opening a view is no input, so the wallet would lock part of the way through.
      expect((await call(service, "page_set_idle_lock", { seconds: null })).error).toBeUndefined();
      homes.push(await discoverViews(page, service));
    }

    const table: Record<string, object> = {};
    for (const name of homes[0]?.keys() ?? []) {
      const openings = homes.map((views) => ({ url: views.get(name), times: [] as number[] }));
      // The homes take turns, so that a change in the machine's load falls on both.
      for (let round = 0; round < ROUNDS; round++) {
        for (const { url, times } of openings) {
          if (url === undefined) throw new Error(`only one home has the view ${name}`);
          times.push(await timeOpening(page, url));
        }
      }
      const [small = NaN, large = NaN] = openings.map(({ times }) => median(times));
      table[name] = {
        "small, ms": Math.round(small),
        "large, ms": Math.round(large),
        ratio: Number((large / small).toFixed(2)),
        [`at most ${AIM}`]: large <= AIM * small,
      };
    }
    console.table(table);
  } finally {
    await Promise.all(services.map(({ stop }) => stop()));
  }
});
