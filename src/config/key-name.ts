/** As TOML spells it. */
export function keyName(...path: readonly PropertyKey[]): string {
  const parts = path.filter((part) => typeof part === "string")
  return parts.map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part))).join(".")
}
