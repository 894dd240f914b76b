import type { Environment } from "../base/environment.ts"
import { UserError } from "../base/errors.ts"
import { findProgram, pathOutside } from "../repo/programs.ts"

export interface GitOptions {
  input?: string | Uint8Array
  env?: Environment
  /** Where git runs, if not in the root. The program is never taken from the root. */
  cwd?: string
}

// The first three are ways in which a repository could make git run a command.
const SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "log.showSignature=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "i18n.logOutputEncoding=UTF-8",
  "i18n.commitEncoding=UTF-8",
].flatMap((setting) => ["-c", setting])

/** A git hook that starts us sets some of these. */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/

function inherited(root: string): Environment {
  const kept = Object.entries(process.env).filter(([name]) => !INHERITED.test(name))
  return { ...Object.fromEntries(kept), PATH: pathOutside(process.env, root) }
}

function gitCommand(root: string, ...args: string[]): string[] {
  const program = findProgram("git", process.env, root)
  if (!program) throw new UserError("git was not found, and a review of code needs it. Install git.")
  return [program, ...SETTINGS, ...args]
}

export async function tryGit(
  root: string,
  args: readonly string[],
  { input = "", env, cwd = root }: GitOptions = {},
): Promise<{ code: number; output: Buffer; error: string }> {
  const child = Bun.spawn(gitCommand(root, ...args), {
    cwd,
    env: { ...inherited(root), GIT_LITERAL_PATHSPECS: "1", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C", ...env },
    stdin: new Blob([input]),
    stderr: "pipe",
  })
  const [code, output, error] = await Promise.all([child.exited, child.stdout.bytes(), child.stderr.text()])
  return { code, output: Buffer.from(output), error: error.trim() }
}

export async function gitBytes(root: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const { code, output, error } = await tryGit(root, args, options)
  if (code !== 0) throw new UserError(`git ${args[0]} failed in ${root}: ${error}`)
  return output
}

export async function git(root: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(root, args, options)).toString().trimEnd()
}

/** For a question that git answers with a failure when there is no such thing. */
export async function ask(root: string, ...args: string[]): Promise<string | undefined> {
  const { code, output } = await tryGit(root, args)
  return code === 0 ? output.toString().trimEnd() : undefined
}

export function isIgnored(root: string, path: string): boolean {
  const command = gitCommand(root, "check-ignore", "--quiet", "--", `./${path}`)
  return Bun.spawnSync(command, { cwd: root, env: inherited(root) }).exitCode === 0
}

/** Whether `--assume-unchanged` or `--skip-worktree` keeps edits to this file out of every diff. */
export function isOverlooked(root: string, path: string): boolean {
  const command = gitCommand(root, "--literal-pathspecs", "ls-files", "-v", "--", path)
  return /^[a-zS] /.test(Bun.spawnSync(command, { cwd: root, env: inherited(root) }).stdout.toString())
}

/** The fields of `-z` output, one character for each byte: a file's name need not be UTF-8. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1)
}

export function asInput(fields: readonly string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(""), "latin1")
}

export function nameOf(field: string): string {
  return Buffer.from(field, "latin1").toString()
}

/** Switches off the clean and smudge filters, which are commands that the repository's files choose among. */
export async function withoutFilters(root: string, cwd = root): Promise<Record<string, string>> {
  const keys = (await ask(root, "-C", cwd, "config", "--name-only", "--get-regexp", "^filter\\."))?.split("\n") ?? []
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0
  const pairs = keys.flatMap((key, at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, ""],
  ])
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + keys.length) }
}
