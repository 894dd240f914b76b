import { childEnvironment } from "./environment.ts"
import type { ProgramOptions } from "./options.ts"

const QUERY_TIMEOUT_MS = 15_000

export interface QueryTarget extends Pick<ProgramOptions, "program" | "env"> {
  /** The repository under review, whose folders are taken off the program's PATH. */
  root: string
}

export interface QueryResult {
  ok: boolean
  /** The exit code or signal, or null if the program did not end by itself. */
  code: number | string | null
  out: string
  err: string
}

/**
 * Runs a short command such as `--version`, outside the repository so that its settings do not apply. It never rejects.
 */
export async function queryProgram({ program, env, root }: QueryTarget, args: string[]): Promise<QueryResult> {
  const { runProgram } = await import("./process.ts")
  const lines: string[] = []
  const exit = await runProgram(
    { command: [program, ...args], cwd: "/", env: childEnvironment(env, root), stdin: "" },
    {
      idle: QUERY_TIMEOUT_MS,
      grace: 1000,
      signal: AbortSignal.timeout(QUERY_TIMEOUT_MS),
      onLine: (line) => void lines.push(line),
    },
  )
  const code = exit.kind === "exited" ? exit.code : null
  return { ok: code === 0, code, out: lines.join("\n"), err: exit.stderr }
}

const answers = new WeakMap<ProgramOptions, Map<string, Promise<QueryResult>>>()

/** Runs a short command once for a back end, and gives all its agents the same result. */
export function queryOnce(options: ProgramOptions, root: string, args: string[]): Promise<QueryResult> {
  const known = answers.get(options) ?? new Map<string, Promise<QueryResult>>()
  const answer = known.get(args.join(" ")) ?? queryProgram({ ...options, root }, args)
  answers.set(options, known.set(args.join(" "), answer))
  return answer
}

export async function versionOf(target: QueryTarget): Promise<string | null> {
  const { ok, out } = await queryProgram(target, ["--version"])
  return ok ? (out.match(/\d+\.\d+[\w.-]*/)?.[0] ?? "unknown") : null
}
