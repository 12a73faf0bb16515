import { expect, test } from "@playwright/test";
import { abbreviate, asSentence, inGroupsOfFour, withoutDirectionControls } from "./text";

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

test("an IBAN is grouped, with no space at its end", () => {
  expect(inGroupsOfFour("DE89370400440532013000")).toBe("DE89 3704 0044 0532 0130 00");
  expect(inGroupsOfFour("BE68539007547034")).toBe("BE68 5390 0754 7034");
});
