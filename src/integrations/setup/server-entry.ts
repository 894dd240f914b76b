export const SERVER_NAME = "review-tui"

/** How a tool starts the MCP server. Flags that the user has added to an earlier entry are kept. */
export function serverArguments(
  [command = "", ...words]: string[],
  earlier: unknown,
): { command: string; args: string[] } {
  const before = Array.isArray(earlier) ? earlier.map(String) : []
  const ownFlags = before.includes("mcp") ? before.slice(before.indexOf("mcp") + 1) : []
  return { command, args: [...words, "mcp", ...ownFlags] }
}
