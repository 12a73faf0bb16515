import { BadToken, Listed, NeedsApproval, NoAnswer, ServiceError } from "./errors";
import { Code, type Download, type Methods } from "./generated";
import { storedToken } from "./token";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0];
export type Result<M extends Method> = Methods[M][1];

interface Failure {
  code: number;
  message: string;
  data?:
    | ({ reason: "needs_approval" } & Download)
    | { reason: "listed"; list: string }
    | { reason: "unknown_payment" };
}

type Reply<M extends Method> = { result: Result<M> } | { error: Failure };

export async function call<M extends Method>(
  method: M,
  params: Params<M>,
  signal?: AbortSignal,
): Promise<Result<M>> {
  const unanswered = (): never => {
    signal?.throwIfAborted();
    throw new NoAnswer();
  };
  const response = await fetch("/", {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${storedToken()}` },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    signal,
  }).catch(unanswered);
  if (!response.ok) throw errorOfStatus(response.status);

  const reply = (await response.json().catch(unanswered)) as Reply<M>;
  if ("result" in reply) return reply.result;
  throw errorOf(reply.error);
}

function errorOf({ code, message, data }: Failure): Error {
  switch (data?.reason) {
    case "needs_approval":
      return new NeedsApproval(data);
    case "listed":
      return new Listed(data.list, message);
    default:
      return new ServiceError(code, message);
  }
}

function errorOfStatus(status: number): Error {
  switch (status) {
    case 401:
      return new BadToken();
    case 413:
      return new ServiceError(Code.input, "the file is too large for the web wallet");
    default:
      return new ServiceError(Code.fault, `the wallet service answered with status ${status}`);
  }
}
