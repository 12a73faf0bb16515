import { test as base, expect, type BrowserContext } from "@playwright/test";
import { join } from "node:path";
import { HOME, NODE } from "./devnet";
import { startRelay, type Relay } from "./relay";
import { startService, type Service, type ServiceOptions } from "./service";

interface Fixtures {
  /** Starts a service and opens its page. By default it uses the shared network's home. */
  open: (options: Partial<ServiceOptions>) => Promise<Service>;
  relay: Relay;
  /** Uncaught errors, and what the content security policy blocked. A test fails if any is left. */
  faults: string[];
}

export const test = base.extend<Fixtures>({
  async open({ page, context }, use) {
    const services: Service[] = [];
    await use(async (options) => {
      const service = await startService({ home: HOME, ...options });
      services.push(service);
      const folder = process.env.TACIT_PAGE_DIR;
      if (folder !== undefined) await servePageFrom(folder, context, service);
      await page.goto(service.url);
      return service;
    });
    await Promise.all(services.map(({ stop }) => stop()));
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright requires a pattern here
  async relay({}, use) {
    const relay = await startRelay(NODE);
    await use(relay);
    relay.stop();
  },

  faults: [
    async ({ page }, use) => {
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
      });
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** Tries a newer page than the program embeds, under the program's own headers. */
async function servePageFrom(folder: string, context: BrowserContext, { origin }: Service) {
  await context.route(`${origin}/**`, async (route, request) => {
    if (request.method() !== "GET") return route.fallback();
    const { pathname } = new URL(request.url());
    if (pathname !== "/") return route.fulfill({ path: join(folder, pathname) });
    const headers = (await route.fetch()).headers();
    delete headers["content-length"];
    return route.fulfill({ headers, path: join(folder, "index.html") });
  });
}
