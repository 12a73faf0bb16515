// Opening a view in a new page, and timing that inside the browser.

import { expect, type Page } from "@playwright/test";

interface Clock {
  /** When the page made its first call. */
  start?: number;
  /** When it had drawn the last answer. */
  end: number;
  /** The calls whose answers it has not drawn yet. */
  pending: number;
}

declare global {
  interface Window {
    opening: Clock;
  }
}

/** A view has opened once the page has gone this long without a call. The wait is not counted. */
const QUIET_MS = 250;

/** Runs in the browser, before the page's own code. */
function watchCalls(): void {
  const clock: Clock = (window.opening = { end: 0, pending: 0 });
  const plainFetch = window.fetch.bind(window);
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

  async function count(answer: Promise<Response>) {
    clock.start ??= performance.now();
    clock.pending++;
    // The page cancels a call whose answer it no longer needs.
    await answer.then((response) => response.clone().arrayBuffer()).catch(() => null);
    // The first frame may come before the page has rendered the answer.
    await nextFrame();
    await nextFrame();
    clock.end = performance.now();
    clock.pending--;
  }

  window.fetch = (input, init) => {
    const answer = plainFetch(input, init);
    const body = typeof init?.body === "string" ? init.body : "";
    const waitsForNews = body.includes('"wallet_events"') && !body.includes('"now"');
    if (!waitsForNews) void count(answer);
    return answer;
  };
}

export async function installClock(page: Page): Promise<void> {
  await page.addInitScript(watchCalls);
}

/** The milliseconds from a new page's first call until it has drawn its last answer. */
export async function timeOpening(page: Page, url: string): Promise<number> {
  // Otherwise only the fragment would change, and the page would keep what it has read.
  await page.goto("about:blank");
  await page.goto(url);
  // The unlock form has a heading too, but no navigation.
  await expect(page.locator("header:has(nav) + main h1")).toBeVisible();
  const opened = await page.waitForFunction((quiet) => {
    const { start, end, pending } = window.opening;
    return start !== undefined && pending === 0 && performance.now() - end > quiet && end - start;
  }, QUIET_MS);
  // A view that fails quickly must not pass for a fast one.
  expect(await page.getByText(/^Could not load/).allTextContents(), url).toEqual([]);
  return Number(await opened.jsonValue());
}
