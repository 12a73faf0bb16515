const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** Drops the invisible characters that make text read in another order than it was written. */
export function withoutDirectionControls(text: string): string {
  return text.replace(DIRECTION_CONTROLS, "");
}

/** Makes a sentence of one of the service's lowercase fragments. */
export function asSentence(fragment: string): string {
  const text = withoutDirectionControls(fragment).trim();
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function describeError(error: unknown): string {
  return asSentence(error instanceof Error ? error.message : "something went wrong");
}

/** Both ends of an address or a hash. */
export function abbreviate(identifier: string): string {
  return identifier.length <= 16 ? identifier : `${identifier.slice(0, 6)}…${identifier.slice(-6)}`;
}

/** As it is printed on paper. */
export function inGroupsOfFour(iban: string): string {
  return iban.replace(/.{4}(?=.)/g, "$& ");
}

/** "a, b and c". */
export function listOf(words: string[]): string {
  return new Intl.ListFormat("en-GB").format(words);
}
