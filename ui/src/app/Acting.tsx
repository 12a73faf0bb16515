import { useSession } from "./session";

/** Says whose key signs, where that is not the account's own. */
export function Acting() {
  const { acting, owners } = useSession();
  if (acting) return <span className="hint truncated">Acting as {acting.name}</span>;
  return owners && <span className="hint">Reading only</span>;
}
