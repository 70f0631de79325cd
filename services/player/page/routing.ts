/** Which view is shown. It is kept in the link's fragment, so Back and reload work. */

/** Where the page is. A token in the link moves out of sight, to where a new tab finds it too. */
export function place(): URLSearchParams {
  const found = new URLSearchParams(location.hash.slice(1));
  const token = found.get("token");
  if (token) {
    localStorage.setItem("token", token);
    found.delete("token");
    history.replaceState(null, "", `#${found}`);
  }
  return found;
}

/** With `replace`, Back does not return to the present place. */
export function go(to: Record<string, string>, { replace = false } = {}): void {
  const link = `#${new URLSearchParams(to)}`;
  if (replace) location.replace(link);
  else location.assign(link);
}
