import { rememberRecent } from "../../../base/text/recent.ts"
import type { Mention } from "./mention.ts"

/** A name whose ending is both a source file's extension and a top-level domain that many developers' sites use. */
const AMBIGUOUS = /^(?:[a-z\d-]+\.)+(?:sh|rs)$/
const WELL_KNOWN = /^(?:docs\.rs|(?:astral|brew|bun|esm)\.sh)$/
const SITE_WORD = "(?:(?:web)?site|listing|registry|marketplace|badge|distribution)s?"
const SITE_BEFORE = new RegExp(`\\b(?:visit|website|(?:${SITE_WORD}|listed|hosted|published) (?:on|at))[ :(]+$`, "i")
const SITE_AFTER = new RegExp(`^ ${SITE_WORD}\\b`, "i")

const linkedHosts = rememberRecent(
  (text) => new Set(Array.from(text.matchAll(/:\/\/(?:www\.)?([\w-]+(?:\.[\w-]+)+)/g), ([, host]) => host)),
)

/**
 * Whether a bare name such as `tools.sh` means a website and not a file, judging by the links in the document's `text`
 * and by the words around it. Words decide only for `.sh`, since a Rust file may well hold a registry or a listing.
 */
export function isWebAddress(
  { path, lines }: Pick<Mention, "path" | "lines">,
  before: string,
  after: string,
  text: string,
): boolean {
  if (lines || !AMBIGUOUS.test(path)) return false
  if (WELL_KNOWN.test(path) || linkedHosts(text).has(path)) return true
  return path.endsWith(".sh") && (SITE_BEFORE.test(before) || SITE_AFTER.test(after))
}
