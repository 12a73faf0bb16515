import {
  keepPreviousData,
  QueryClient,
  useMutation,
  useQuery,
  type UseMutationOptions,
  type UseQueryOptions,
} from "@tanstack/react-query";
import type { Upload } from "../browser/files";
import { call, type Method, type Params, type Result } from "./call";

export function newQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The service is on this machine, so the browser's idea of being offline says nothing.
      queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
      // A mutation's variables can hold a phrase or a passphrase, which must not linger.
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
}

/** Reads from the service. The cache key starts with the method's name. */
export function useRead<M extends Method>(
  method: M,
  params: Params<M>,
  options?: Omit<UseQueryOptions<Result<M>>, "queryKey" | "queryFn">,
) {
  return useQuery<Result<M>>({
    queryKey: [method, params],
    queryFn: ({ signal }) => call(method, params, signal),
    ...options,
  });
}

/** Has the service read a file. The file stays out of the cache key, which is hashed on each render. */
export function useReadUpload<
  M extends
    | "wallet_check_file"
    | "page_check_clearing"
    | "page_read_rows"
    | "page_check_join"
    | "wallet_import_invoices"
    | "page_review_proposal"
    | "page_inspect_swap",
>(method: M, upload: Upload, params: Omit<Params<M>, "content">, { keepsLast = false } = {}) {
  return useQuery<Result<M>>({
    queryKey: [method, upload.id, params],
    queryFn: ({ signal }) => call(method, { ...params, content: upload.content }, signal),
    placeholderData: keepsLast ? keepPreviousData : undefined,
    gcTime: 0,
  });
}

/** Calls the service when the user asks for it. */
export function useAction<M extends Method>(
  method: M,
  options?: Omit<UseMutationOptions<Result<M>, Error, Params<M>>, "mutationFn">,
) {
  return useMutation({ mutationFn: (params: Params<M>) => call(method, params), ...options });
}

/** Reads these methods again, and drops answers on their way, which may be from before a change. */
export async function reread(client: QueryClient, ...methods: Method[]): Promise<void> {
  await Promise.all(
    methods.map(async (method) => {
      await client.cancelQueries({ queryKey: [method] });
      await client.invalidateQueries({ queryKey: [method] });
    }),
  );
}
