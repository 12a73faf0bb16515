import type { Page, Route } from "@playwright/test";
import type { Method, Params, Result } from "../../src/service/call";
import type { Service } from "./service";

/** Calls the service as a page would, with no page open. */
export async function call<M extends Method>(
  { origin, token }: Service,
  method: M,
  params: Params<M>,
) {
  const response = await fetch(origin, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  return (await response.json()) as { result?: Result<M>; error?: { message: string } };
}

/** Stands between the page and the service, for one method. */
export async function intercept<M extends Method>(
  page: Page,
  method: M,
  handle: (route: Route, params: Params<M>) => Promise<void>,
): Promise<void> {
  await page.route("**/", (route, request) => {
    const call = request.postDataJSON() as { method: Method; params: Params<M> } | null;
    return call?.method === method ? handle(route, call.params) : route.fallback();
  });
}

/** Changes each of the service's answers to a method, before the page gets it. */
export async function alter<M extends Method>(
  page: Page,
  method: M,
  change: (result: Result<M>) => void,
): Promise<void> {
  await intercept(page, method, async (route) => {
    // A poll may still be under way when the test stops the service.
    const response = await route.fetch().catch(() => null);
    if (!response) return route.abort();
    const json = (await response.json()) as { result?: Result<M> };
    if (json.result) change(json.result);
    return route.fulfill({ json });
  });
}

/** Waits for the service's next answer to a method. */
export async function answerTo(page: Page, method: Method): Promise<void> {
  await page.waitForResponse((answer) => !!answer.request().postData()?.includes(`"${method}"`));
}
