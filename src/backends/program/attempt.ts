import type { Environment } from "../../engine/base/environment.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import { CANCELLED } from "../failures.ts"
import { parseJson } from "../json.ts"
import { withRetries } from "../retry.ts"
import { quoted } from "../secrets.ts"
import type { Dialect, Outcome, Prepared, Said, Setting } from "./dialect.ts"
import { childEnvironment, keysIn } from "./environment.ts"
import type { Timing } from "./options.ts"
import { type Ending, runProgram } from "./process.ts"

export interface Context extends Setting {
  title: Dialect["title"]
  prepared: Prepared
  timing: Timing
  observed: Observation[]
}

const BAD_USAGE = /unknown option|unexpected argument|unrecognized (option|argument)/i

function faultOfEnding({ title, timing, options }: Context, ending: Ending, env: Environment): Outcome {
  if (ending.kind === "silent")
    return { cause: `${title} was silent for ${timing.idle / 1000} s and timed out`, isSlow: true }
  const lines = ending.stderr.trim().split("\n")
  const lastError = lines.findLastIndex((line) => /^error/i.test(line))
  const said = quoted(lines.slice(Math.max(0, lastError)).join(" "), keysIn(env))
  const detail = said && ` (${said})`
  if (ending.kind === "not-started") {
    return { kind: "unavailable", message: `${options.program} cannot be started${detail}. Install ${title} again.` }
  }
  if (BAD_USAGE.test(ending.stderr)) {
    return { kind: "unavailable", message: `This ${title} lacks an option that we need${detail}. Update it.` }
  }
  const how = ending.kind === "exited" ? `ended with status ${ending.code}` : "was stopped"
  return { cause: `${title} ${how} before it had finished${detail}` }
}

async function attempt(context: Context, stdin: string): Promise<Outcome> {
  const { call, hooks, options, prepared, timing } = context
  const env = { ...childEnvironment(options.env, call.root), ...prepared.env }
  const listener = prepared.listen()
  const ending = await runProgram(
    { command: [options.program, ...prepared.args], cwd: call.root, env, stdin: stdin.toWellFormed() },
    { ...timing, signal: hooks.signal, onLine: (line) => listener.take(parseJson(line)) },
  )
  const outcome = listener.end()
  if (hooks.signal.aborted) return CANCELLED
  // An answer counts only if the exit status does not gainsay it.
  const isGainsaid = Array.isArray(outcome) && ending.kind === "exited" && ending.code !== 0
  if (!outcome || isGainsaid) return faultOfEnding(context, ending, env)
  if (Array.isArray(outcome)) context.observed.push(...listener.observed)
  return outcome
}

/** One whole run of the program. */
export function answersTo(context: Context, stdin: string): Promise<Said[] | Failure> {
  return withRetries<Said[]>({ ...context, check: `that ${context.title} works by itself` }, () =>
    attempt(context, stdin),
  )
}
