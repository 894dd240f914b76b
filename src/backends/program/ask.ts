import { childEnvironment } from "./environment.ts"
import type { ProgramOptions } from "./options.ts"

const PATIENCE_MS = 15_000

export interface Asked extends Pick<ProgramOptions, "program" | "env"> {
  /** The repository under review, whose folders are taken off the program's PATH. */
  root: string
}

export interface Reply {
  ok: boolean
  /** Null if it did not end by itself. */
  code: number | string | null
  out: string
  err: string
}

/** Puts a quick question to a program, away from any repository's settings. Never rejects. */
export async function ask({ program, env, root }: Asked, args: string[]): Promise<Reply> {
  const { runProgram } = await import("./process.ts")
  const lines: string[] = []
  const ending = await runProgram(
    { command: [program, ...args], cwd: "/", env: childEnvironment(env, root), stdin: "" },
    {
      idle: PATIENCE_MS,
      grace: 1000,
      signal: AbortSignal.timeout(PATIENCE_MS),
      onLine: (line) => void lines.push(line),
    },
  )
  const code = ending.kind === "exited" ? ending.code : null
  return { ok: code === 0, code, out: lines.join("\n"), err: ending.stderr }
}

export async function versionOf(asked: Asked): Promise<string | null> {
  const { ok, out } = await ask(asked, ["--version"])
  return ok ? (out.match(/\d+\.\d+[\w.-]*/)?.[0] ?? "unknown") : null
}
