/** Formats a path of keys as TOML writes it, such as `prices."gpt-5.1"`. */
export function keyName(...path: readonly PropertyKey[]): string {
  const parts = path.filter((part) => typeof part === "string")
  return parts.map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part))).join(".")
}
