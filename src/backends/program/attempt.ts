import type { Failure, Observation } from "../../engine/agents/answer.ts"
import { pause } from "../anthropic/stagger.ts"
import { CANCELLED, type Dialect, type Outcome, type Prepared, type Said, type Setting, SPENT } from "./dialect.ts"
import { childEnvironment, quoted } from "./environment.ts"
import { parsed } from "./form.ts"
import type { Environment, Timing } from "./options.ts"
import { type Ending, runProgram } from "./process.ts"

export interface Context extends Setting {
  title: Dialect["title"]
  prepared: Prepared
  timing: Timing
  observed: Observation[]
}

// Few, since each program also retries its own requests.
const RETRIES = 2
const BAD_USAGE = /unknown option|unexpected argument|unrecognized (option|argument)/i

function whyStopped({ hooks }: Context): Failure | undefined {
  if (hooks.signal.aborted) return CANCELLED
  return hooks.budget() <= 0 ? SPENT : undefined
}

function faultOfEnding({ title, timing, options }: Context, ending: Ending, env: Environment): Outcome {
  if (ending.kind === "silent")
    return { cause: `${title} was silent for ${timing.idle / 1000} s and timed out`, isSlow: true }
  const lines = ending.stderr.trim().split("\n")
  const said = quoted(
    lines
      .slice(
        Math.max(
          0,
          lines.findLastIndex((line) => /^error/i.test(line)),
        ),
      )
      .join(" "),
    env,
  )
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
    { ...timing, signal: hooks.signal, onLine: (line) => listener.take(parsed(line)) },
  )
  const outcome = listener.end()
  if (hooks.signal.aborted) return CANCELLED
  // An answer counts only if the exit status does not gainsay it.
  const isGainsaid = Array.isArray(outcome) && ending.kind === "exited" && ending.code !== 0
  if (!outcome || isGainsaid) return faultOfEnding(context, ending, env)
  if (Array.isArray(outcome)) context.observed.push(...listener.observed)
  return outcome
}

/** One whole run of the program. Passing faults are retried, and nothing of a failed try is kept but its cost. */
export async function answersTo(context: Context, stdin: string): Promise<Said[] | Failure> {
  const { hooks, timing } = context
  for (let retries = 0; ; retries++) {
    const outcome = whyStopped(context) ?? (await attempt(context, stdin))
    if (!("cause" in outcome)) return outcome
    if (retries >= (outcome.isSlow ? 1 : RETRIES)) {
      const advice = `Check that ${context.title} works by itself, or wait a little, then resume.`
      return { kind: "unavailable", message: `Gave up after ${retries + 1} tries: ${outcome.cause}. ${advice}` }
    }
    hooks.onActivity({ kind: "notice", line: `${outcome.cause}, trying again` })
    // Jitter keeps reviewers that failed together from coming back together.
    await pause(timing.backOff * 3 ** retries * (1 - Math.random() / 4), hooks.signal)
  }
}
