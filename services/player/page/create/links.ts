/** The links to Create's screens. */

export function linkTo(where: { draft?: string; take?: string } = {}): string {
  return `#${new URLSearchParams({ view: "create", ...where })}`;
}
