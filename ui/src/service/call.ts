import { BadToken, NeedsApproval, NoAnswer, ServiceError } from "./errors";
import { Code, type Download, type Methods } from "./generated";
import { storedToken } from "./token";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0];
export type Result<M extends Method> = Methods[M][1];

type Reply<M extends Method> =
  { result: Result<M> } | { error: { code: number; message: string; data?: Download } };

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
  const { code, message, data } = reply.error;
  throw data ? new NeedsApproval(data) : new ServiceError(code, message);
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
