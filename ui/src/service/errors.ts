import { Code, type Download } from "./generated";

/** The service answered a call with an error. */
export class ServiceError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** A joint account's call was not sent. It is in this file, for the owners to approve. */
export class NeedsApproval extends Error {
  constructor(readonly proposal: Download) {
    super("this needs the owners' approvals");
  }
}

/** The payment is in this list, which waits for its owners or its senders. */
export class Listed extends Error {
  constructor(
    readonly list: string,
    message: string,
  ) {
    super(message);
  }
}

/** The service did not answer, so the call may or may not have taken effect. */
export class NoAnswer extends Error {
  constructor() {
    super("the wallet service is not answering");
  }
}

/** This tab has no token, or one from an earlier run of the service. */
export class BadToken extends Error {
  constructor() {
    super("this page's link has expired");
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ServiceError && codes.includes(error.code);
}

/** Whether the same call may succeed once the node or the service is back. */
export function isOutage(error: unknown): boolean {
  return error instanceof NoAnswer || hasCode(error, Code.unknown);
}
