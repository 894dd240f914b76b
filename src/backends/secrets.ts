import type { Answer } from "../engine/agents/answer.ts"
import type { Backend } from "../engine/agents/backend.ts"

export const KEY_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_IDENTITY_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "CODEX_API_KEY",
  "OPENAI_API_KEY",
]

// Shorter ones are placeholders such as "ollama", which a finding may well mention.
const SHORTEST_KEY = 12

export class Secrets {
  private readonly pattern: RegExp

  constructor(values: readonly (string | undefined)[]) {
    const keys = values.map((value) => value?.trim() ?? "").filter((key) => key.length >= SHORTEST_KEY)
    const longestFirst = keys.sort((a, b) => b.length - a.length).map((key) => RegExp.escape(key))
    this.pattern = new RegExp(longestFirst.join("|") || "(?!)", "g")
  }

  /** A copy with no key in any string. A quote keeps its longest part instead, so that it is still found in its file. */
  hide<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (field, text) => {
      if (typeof text !== "string") return text
      if (field !== "quote") return text.replace(this.pattern, "[hidden]")
      return text.split(this.pattern).reduce((longest, part) => (part.length > longest.length ? part : longest))
    })
  }
}

/** Nothing that the back end says can carry a key into a pane, a log or a report. */
export function discreet(backend: Backend, secrets: Secrets): Backend {
  // An edit must match its file to the letter.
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
