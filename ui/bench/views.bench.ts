// Times every view of the web wallet in a large home, and in one with a tenth as much.

import { test, type Page } from "@playwright/test";
import { startService, type Service } from "../e2e/support/service";
import { installClock, timeOpening } from "./opening";
import { seed, WALLET, type Sizes } from "./seed";

const SMALL: Sizes = { contacts: 1_000, scheduled: 1_000, payments: 10_000 };
const LARGE: Sizes = { contacts: 10_000, scheduled: 10_000, payments: 100_000 };
const ROUNDS = 9;
const AIM = 2;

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
    const [newest] = name === "#/accounts" ? await fragmentsOf("a.payment-row") : [];
    if (newest) views.set("a payment", `${service.origin}/${newest}`);
  }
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
