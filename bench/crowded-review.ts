/** A review at its busiest: one reviewer has filled the table, and six others never stop talking. */
import { answer, finding, reply, type Script } from "../test/support/model-server.ts"
import type { Files } from "../test/support/repo.ts"

export const ROWS = 500
export const TALKERS = ["one", "two", "three", "four", "five", "six"]
export const REVIEWERS = ["structural", ...TALKERS]
const DELTAS_A_SECOND = 200

const WORDS =
  "the job reads each row of a queue and then writes its result to one table, so that no retry is lost.".split(" ")

/** Made-up words, so that no two findings are merged. */
const term = (seed: string) => Bun.hash(seed).toString(36).replace(/\d/g, "").slice(0, 8)
const step = (at: number) => `Move the ${term(`a${at}`)} ${term(`b${at}`)} into the ${term(`c${at}`)}.`
const prose = (words: number) => Array.from({ length: words }, (_, at) => WORDS[at % WORDS.length]).join(" ")

export const FILES: Files = {
  "plan.md": `# Move the exports\n\n${Array.from({ length: ROWS }, (_, at) => `${step(at)} ${prose(12)}\n`).join("\n")}`,
  ...Object.fromEntries(TALKERS.map((name) => [`.review-tui/reviewers/${name}.md`, "Think aloud."])),
}

function findingAt(at: number) {
  const title = `Nothing guards the ${term(`a${at}`)} ${term(`b${at}`)}`
  const severity = at % 10 === 0 ? "major" : "minor"
  const problem = `${title}: ${prose(40)}`
  return finding({ severity, title, problem, scenario: prose(30), line: 3 + 2 * at, quote: step(at) })
}

/** By the clock, so that a late timer does not lower the rate. */
async function* talk(): AsyncGenerator<string> {
  const start = performance.now()
  for (let sent = 0; ; sent++) {
    const wait = start + (sent * 1000) / DELTAS_A_SECOND - performance.now()
    if (wait > 0) await Bun.sleep(wait)
    yield WORDS[Number(Bun.hash(String(sent)) % BigInt(WORDS.length))] + (sent % 70 === 69 ? "\n\n" : " ")
  }
}

export default {
  structural: [answer(...Array.from({ length: ROWS }, (_, at) => findingAt(at)))],
  others: () => reply([{ deltas: talk() }]),
} satisfies Record<string, Script>
