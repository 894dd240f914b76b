import { resolve } from "node:path"
import { pathFromRoot } from "../repo/root.ts"

const NESTED_FILE = /(?<![^\s`"'(*|[])(?:\.?\/)?(?:[\p{L}\p{N}_.@-]+\/)+[\p{L}\p{N}_.-]*\.[a-z]\w*/gu

/**
 * Lists the words of a text that look like the path of a file in a folder, whether or not it exists. It is a rough
 * reading that needs no Markdown parser; the built-in checks have the exact one.
 */
export function writtenPaths(root: string, text: string): string[] {
  return [...new Set((text.match(NESTED_FILE) ?? []).map((path) => pathFromRoot(root, resolve(root, path))))]
}
