import type { Environment } from "../../engine/base/environment.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import { CANCELLED } from "../failures.ts"
import { parseJson } from "../json.ts"
import { withRetries } from "../retry.ts"
import { errorExcerpt } from "../secrets.ts"
import type { ProcessResult, ProgramAdapter, ProgramCall, ProgramInvocation, RawAnswer } from "./adapter.ts"
import { childEnvironment, environmentSecrets } from "./environment.ts"
import type { ProgramTiming } from "./options.ts"
import { type ProcessExit, runProgram } from "./process.ts"

export interface AttemptContext extends ProgramCall {
  title: ProgramAdapter["title"]
  invocation: ProgramInvocation
  timing: ProgramTiming
  observed: Observation[]
}

const BAD_USAGE = /unknown option|unexpected argument|unrecognized (option|argument)/i

/** Explains a process that ended without a usable answer, from its exit status and standard error. */
function faultOfExit({ title, timing, options }: AttemptContext, exit: ProcessExit, env: Environment): ProcessResult {
  if (exit.kind === "silent")
    return { cause: `${title} was silent for ${timing.idle / 1000} s and timed out`, isSlow: true }
  if (exit.kind === "empty") return { cause: `${title} sent only empty output and timed out`, isSlow: true }
  const lines = exit.stderr.trim().split("\n")
  const lastError = lines.findLastIndex((line) => /^error/i.test(line))
  const said = errorExcerpt(lines.slice(Math.max(0, lastError)).join(" "), environmentSecrets(env))
  const detail = said && ` (${said})`
  if (exit.kind === "not-started") {
    return { kind: "unavailable", message: `${options.program} cannot be started${detail}. Install ${title} again.` }
  }
  if (BAD_USAGE.test(exit.stderr)) {
    return { kind: "unavailable", message: `This ${title} lacks an option that we need${detail}. Update it.` }
  }
  const how = exit.kind === "exited" ? `ended with status ${exit.code}` : "was stopped"
  return { cause: `${title} ${how} before it had finished${detail}` }
}

async function attempt(context: AttemptContext, prompt: string): Promise<ProcessResult> {
  const { call, hooks, options, invocation, timing, tools } = context
  const env = { ...childEnvironment(options.env, call.root), ...invocation.env }
  const { stdin, listener } = invocation.start(prompt.toWellFormed())
  const exit = await runProgram(
    { command: [options.program, ...invocation.args], cwd: call.root, env, stdin },
    {
      ...timing,
      signal: hooks.signal,
      onLine: (line) => listener.take(parseJson(line)),
      onLog: (line) => listener.takeLog?.(line),
      isBusy: () => tools.isBusy,
    },
  )
  const outcome = listener.end()
  if (hooks.signal.aborted) return CANCELLED
  // An answer does not count if the program then exits with an error.
  const exitedWithError =
    Array.isArray(outcome) && exit.kind === "exited" && exit.code !== 0 && !listener.hasRejectedAnswers
  if (!outcome || exitedWithError) return faultOfExit(context, exit, env)
  if (Array.isArray(outcome)) context.observed.push(...listener.observed)
  return outcome
}

/** Runs the program on a prompt, with retries, and returns its answers. */
export async function runWithRetries(context: AttemptContext, prompt: string): Promise<RawAnswer[] | Failure> {
  let pause: Failure | undefined
  const result = await withRetries<RawAnswer[]>(
    { ...context, check: `that ${context.title} works by itself` },
    async () => {
      const outcome = await attempt(context, prompt)
      pause = "pause" in outcome ? outcome.pause : undefined
      return outcome
    },
  )
  return pause && "kind" in result && result.kind === "unavailable" ? pause : result
}
