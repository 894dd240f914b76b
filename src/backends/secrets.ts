import { oneLine } from "../engine/base/text/printable.ts"
import type { Answer } from "../engine/schema/answer.ts"
import type { Backend } from "../engine/schema/backend.ts"

export const KEY_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_IDENTITY_TOKEN",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "CODEX_API_KEY",
  "GOOGLE_API_KEY",
  "OPENAI_API_KEY",
]

type Keys = readonly (string | undefined)[]

// The length of the shortest key that is hidden. Shorter ones are placeholders such as "ollama", which a finding may
// well mention.
const SHORTEST_KEY = 12
// In an error message even a short password is hidden, since a hidden word costs little there.
const SHORTEST_IN_ERROR = 4
const LIKE_A_KEY = /\bsk-[\w*-]{8,}|\beyJ[\w.-]{20,}|(?<=Bearer )\S{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g
const HIDDEN = "[hidden]"
const MAX_QUOTED = 300

/** Hides known keys in any value. */
export class Secrets {
  private readonly pattern: RegExp

  constructor(values: Keys, shortest = SHORTEST_KEY) {
    const keys = values.map((value) => value?.trim() ?? "").filter((key) => key.length >= shortest)
    const longestFirst = keys.sort((a, b) => b.length - a.length).map((key) => RegExp.escape(key))
    this.pattern = new RegExp(longestFirst.join("|") || "(?!)", "g")
  }

  /**
   * Returns a copy with every key hidden. A `quote` keeps its longest part instead, so that it still matches its file.
   */
  hide<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (field, text) => {
      if (typeof text !== "string") return text
      if (field !== "quote") return text.replace(this.pattern, HIDDEN)
      return text.split(this.pattern).reduce((longest, part) => (part.length > longest.length ? part : longest))
    })
  }
}

/** Prepares a server's or a program's text for an error message: short, on one line, and with keys hidden. */
export function errorExcerpt(text: string, keys: Keys): string {
  const hidden = new Secrets(keys, SHORTEST_IN_ERROR).hide(text).replace(LIKE_A_KEY, HIDDEN)
  return oneLine(hidden).slice(0, MAX_QUOTED).replace(/\.$/, "")
}

/** Wraps a back end so that its output cannot carry a key into a pane, a log or a report. */
export function redacting(backend: Backend, secrets: Secrets): Backend {
  // Edits are left alone, since they must match their files exactly.
  const hideIn = (answer: Answer): Answer => ({ ...secrets.hide(answer), edits: answer.edits })
  return {
    describe: backend.describe,
    async run(call, hooks) {
      const result = await backend.run(call, {
        ...hooks,
        onActivity: (activity) => hooks.onActivity(secrets.hide(activity)),
        onCaveat: (caveat) => hooks.onCaveat?.(secrets.hide(caveat)),
      })
      return result.ok ? { ...result, answer: hideIn(result.answer) } : secrets.hide(result)
    },
  }
}
