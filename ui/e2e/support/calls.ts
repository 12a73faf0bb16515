import type { Page, Route } from "@playwright/test";
import type { Method, Params } from "../../src/service/call";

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

/** Waits for the service's next answer to a method. */
export async function answerTo(page: Page, method: Method): Promise<void> {
  await page.waitForResponse((answer) => !!answer.request().postData()?.includes(`"${method}"`));
}
