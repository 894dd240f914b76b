import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { cleanEnvironment, makeHome } from "./home.ts"

export type Files = Record<string, string | Uint8Array>

/** A throw-away home with a repository in it, `files` committed on `main`. Its helpers are synchronous. */
export async function makeRepo(files: Files = {}, options: { git?: boolean } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "review-tui-test-")))
  const root = join(home, "repo")
  const env = cleanEnvironment(home)

  function write(more: Files): void {
    for (const [path, content] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    }
  }

  function git(...args: string[]): string {
    const done = Bun.spawnSync(["git", ...args], { cwd: root, env })
    if (!done.success) throw new Error(`git ${args.join(" ")}: ${done.stderr}`)
    return done.stdout.toString()
  }

  function commit(more: Files = {}, message = "Change files"): void {
    write(more)
    git("add", "--all")
    git("commit", "--quiet", "--allow-empty", "--message", message)
  }

  mkdirSync(root)
  makeHome(home)
  write(files)
  if (options.git ?? true) {
    git("init", "--quiet", "--initial-branch=main")
    commit()
  }
  return {
    root,
    home,
    env,
    write,
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    git,
    commit,
    [Symbol.asyncDispose]: () => rm(home, { recursive: true, force: true }),
  }
}

export type Repo = Awaited<ReturnType<typeof makeRepo>>
