import { expect } from "@playwright/test";
import { createServer } from "node:http";
import { test as base } from "./support/fixtures";
import { listenOnLoopback } from "./support/loopback";
import { account, heading } from "./support/steps";

const LOCK = { jsonrpc: "2.0", id: 1, method: "page_lock", params: {} };

interface OtherSite {
  origin: string;
  /** The paths that it was asked for. */
  requests: string[];
}

const test = base.extend<{ otherSite: OtherSite }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright requires a pattern here
  async otherSite({}, use) {
    const requests: string[] = [];
    const server = createServer((request, response) => {
      requests.push(request.url ?? "");
      response.setHeader("Content-Type", "text/html").end("<title>Another site</title>");
    });
    await use({ origin: `http://127.0.0.1:${await listenOnLoopback(server)}`, requests });
    server.close().closeAllConnections();
  },
});

test("another origin cannot call the service, even with its token", async ({
  page,
  context,
  open,
  otherSite,
}) => {
  const { origin, token } = await open({ wallet: "bob" });
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };

  const stranger = await context.newPage();
  await stranger.goto(otherSite.origin);
  const outcome = await stranger.evaluate(
    ({ origin, headers, body }) =>
      fetch(origin, { method: "POST", headers, body }).then(
        () => "answered",
        () => "blocked",
      ),
    { origin, headers, body: JSON.stringify(LOCK) },
  );
  expect(outcome).toBe("blocked");

  // The service refuses too, and does not count on the browser.
  const rebound = `wallet.example:${new URL(origin).port}`;
  const foreigners: Record<string, string>[] = [
    { Origin: otherSite.origin },
    { Host: rebound },
    { Host: rebound, Origin: `http://${rebound}` },
  ];
  for (const foreign of foreigners) {
    const reply = await page.request.post(origin, {
      headers: { ...headers, ...foreign },
      data: LOCK,
    });
    expect(reply.status(), JSON.stringify(foreign)).toBe(403);
  }

  await page.reload();
  await expect(account(page, "EUR")).toBeVisible();
});

test("the page opens only with its token, which leaves the address bar", async ({ page, open }) => {
  const { origin, token } = await open({ wallet: "bob" });
  await expect(account(page, "EUR")).toBeVisible();
  expect(page.url()).not.toContain(token);

  await page.goto(`${origin}/#token=${"0".repeat(token.length)}`);
  await expect(heading(page, "Open your wallet from its link")).toBeVisible();
});

test("a strict content security policy is on", async ({ page, open, otherSite, faults }) => {
  const { origin } = await open({ wallet: "bob" });
  const policy = (await page.request.get(origin)).headers()["content-security-policy"];
  expect(policy?.split("; ")).toEqual([
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ]);
  await expect(account(page, "EUR")).toBeVisible();
  expect(faults).toEqual([]);

  await page.evaluate(async (elsewhere) => {
    const script = document.createElement("script");
    script.textContent = "document.body.dataset.injected = 'yes'";
    document.head.append(script);
    await fetch(elsewhere).catch(() => undefined);
  }, otherSite.origin);
  await expect(page.locator("body")).not.toHaveAttribute("data-injected");
  expect(otherSite.requests).toEqual([]);
  expect(faults.splice(0).join()).toMatch(/script-src.*connect-src/s);
});
