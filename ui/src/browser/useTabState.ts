import { useCallback, useState } from "react";

/** State that survives a reload, and ends with the tab. */
export function useTabState<T>(key: string): [T | null, (value: T | null) => void] {
  const [value, setValue] = useState(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") as T | null,
  );
  const store = useCallback(
    (next: T | null) => {
      // Written first, so that nothing can act on a value that a reload would forget.
      if (next === null) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(next));
      setValue(next);
    },
    [key],
  );
  return [value, store];
}
