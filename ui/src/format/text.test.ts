import { expect, test } from "@playwright/test";
import { abbreviate, asSentence, withoutDirectionControls } from "./text";

test("a memo cannot reverse its own text or its neighbours'", () => {
  expect(withoutDirectionControls("invoice \u2069\u202e0001")).toBe("invoice 0001");
  expect(withoutDirectionControls("חשבונית 7")).toBe("חשבונית 7");
});

test("a fragment becomes a sentence, once", () => {
  expect(asSentence("the account is frozen")).toBe("The account is frozen.");
  expect(asSentence("The account is frozen.")).toBe("The account is frozen.");
});

test("only long identifiers are abbreviated", () => {
  expect(abbreviate("invoice-7")).toBe("invoice-7");
  expect(abbreviate("0123456789abcdefghij")).toBe("012345…efghij");
});
