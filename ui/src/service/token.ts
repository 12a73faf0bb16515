const KEY = "tacit.token";

/** Moves the token from the address bar, where it would be seen or bookmarked, into this tab. */
export function takeTokenFromAddress(): boolean {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (token === undefined) return false;
  sessionStorage.setItem(KEY, token);
  history.replaceState(null, "", "/");
  return true;
}

export function storedToken(): string {
  return sessionStorage.getItem(KEY) ?? "";
}
