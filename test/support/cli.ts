import { join } from "node:path"
import type { Repo } from "./repo.ts"

export const PROJECT = join(import.meta.dir, "../..")
export const ENTRY = join(PROJECT, "src/main.ts")

export interface CliOptions {
  /** Added to the repository's own clean environment, such as a model's `env`. */
  env?: Record<string, string | undefined>
  stdin?: string | Uint8Array
  cwd?: string
  /** The program to start in place of the source, such as a built executable. */
  entry?: string
}

/** Starts the real command, through its shebang, in a throw-away repository. */
export function startCli(
  repo: Repo,
  args: string[],
  { env, stdin = "", cwd = repo.root, entry = ENTRY }: CliOptions = {},
) {
  const child = Bun.spawn([entry, ...args], {
    cwd,
    env: { ...repo.env, ...env },
    stdin: new Blob([stdin]),
    stdout: "pipe",
    stderr: "pipe",
  })
  const done = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]).then(([code, stdout, stderr]) => ({
    code,
    stdout,
    stderr,
  }))
  return { child, done }
}

export function runCli(repo: Repo, args: string[], options?: CliOptions) {
  return startCli(repo, args, options).done
}

/** Runs with `--json`, and returns the report with the exit code as `code`. */
export async function runJson(repo: Repo, args: string[], options?: CliOptions) {
  const { code, stdout, stderr } = await runCli(repo, [...args, "--json"], options)
  if (!stdout) throw new Error(`No report; exit ${code}: ${stderr}`)
  return { ...JSON.parse(stdout), code }
}
