import { expect, test } from "@playwright/test";
import { axisTop } from "./scale";

test("an axis ends at the first round number that holds the peak", () => {
  expect([0.3, 1, 1.01, 5, 117, 501].map(axisTop)).toEqual([0.5, 1, 2, 5, 200, 1000]);
});
