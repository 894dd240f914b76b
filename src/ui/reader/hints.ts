import { oneLine } from "../../engine/base/text/printable.ts"
import { keyHint, WRITING_HINTS } from "../components/footer.tsx"
import { fit, hangingIndent, mostThatFit } from "../text/layout.ts"
import { accent, good, warning } from "../text/style.ts"
import { READER_KEYS } from "./keys/keymap.ts"
import type { Page } from "./page.ts"

export interface KeyHint {
  /** The first of the keys that it names. */
  key: string
  rank: number
  text: string
}

export interface FooterText {
  /** Replaces the hints. */
  message?: string
  hints: KeyHint[]
  /** The rows of a text field, which stand above the hints. */
  above?: string[]
}

export const WRITING: KeyHint[] = WRITING_HINTS.map((text) => ({ key: "", rank: 1, text }))

export function footerRows({ message, hints, above = [] }: FooterText, width: number): string[] {
  return [
    ...above,
    ` ${
      message ??
      mostThatFit(hints, width - 2, 2)
        .map(({ text }) => text)
        .join("  ")
    }`,
  ]
}

export function hint(key: string, words: string, rank = 0, label = key): KeyHint {
  return { key, rank, text: keyHint(label, words) }
}

/** Returns the hints for the keys that matter where the cursor is. */
export function readerHints(page: Page): KeyHint[] {
  const { field, focus } = page.state
  if (field) {
    const severity = field.purpose === "comment" ? [hint("tab", "severity")] : []
    const cancel = field.purpose === "reason" ? "no reason" : "cancel"
    return [hint("enter", field.purpose === "ask" ? "ask" : "save"), ...severity, ...WRITING, hint("esc", cancel)]
  }
  if (focus === "outline") return [hint("j", "choose", 0, "j k"), hint("enter", "read")]
  if (focus === "keys") return [hint("j", "scroll", 0, "j k"), hint("esc", "close")]
  return READER_KEYS.flatMap(({ keys, shown = keys.join(" "), hint: own }) => {
    const words = own?.text(page)
    return own && words ? [hint(keys[0] ?? "", words, own.rank, shown)] : []
  })
}

/** Styles what the footer says about the last key: why it did nothing, or else what it did. */
export function statusLine(notice: string | null, done: string | null): string | undefined {
  if (notice) return warning(oneLine(notice))
  return done ? good(`✓ ${done}`) : undefined
}

export function keyRows(
  bindings: readonly { keys: string[]; shown?: string; help: string }[],
  width: number,
): string[] {
  return bindings.flatMap(({ keys, shown = keys.join(" "), help }) =>
    hangingIndent(fit(accent(shown), 19), help, width),
  )
}
