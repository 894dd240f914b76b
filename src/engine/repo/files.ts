import { existsSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "../base/environment.ts"
import { findProgram, pathOutside } from "./programs.ts"

const WALK = "--no-config --files --null --hidden --no-require-git --no-ignore-parent -g !.git -g !node_modules"
const SUBMODULE_MODE = "160000"

interface Tool {
  command: string[]
  env?: Environment
}

function gitFor(root: string): Tool | undefined {
  const program = findProgram("git", process.env, root)
  if (!program) return undefined
  // A file monitor and a lazy fetch are the ways in which a repository's config could make a listing run a command.
  const command = [program, "-c", "core.fsmonitor=false"]
  const elsewhere = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
  return {
    command,
    env: { ...process.env, ...elsewhere, GIT_NO_LAZY_FETCH: "1", PATH: pathOutside(process.env, root) },
  }
}

async function entriesOf({ command, env }: Tool, args: string, cwd: string): Promise<string[]> {
  const child = Bun.spawn([...command, ...args.split(" ")], { cwd, env, stdin: "ignore", stderr: "ignore" })
  return (await child.stdout.text()).split("\0").filter(Boolean)
}

/** The output of a git command that only reads. Empty if it fails, or if there is no git. */
export async function askGit(root: string, args: string[], input = ""): Promise<string> {
  const git = gitFor(root)
  if (!git) return ""
  const child = Bun.spawn([...git.command, ...args], {
    cwd: root,
    env: git.env,
    stdin: Buffer.from(input),
    stderr: "ignore",
  })
  const output = await child.stdout.text()
  return (await child.exited) === 0 ? output : ""
}

async function nestedFiles(root: string, parent: string, folder: string): Promise<string[]> {
  if (join(parent, folder, "/") === join(parent, "/") || !existsSync(join(parent, folder, ".git"))) return []
  return (await listFiles(root, join(parent, folder))).map((path) => join(folder, path))
}

async function gitFiles(root: string, folder: string): Promise<string[]> {
  const git = gitFor(root)
  if (!git) return []
  const files = new Set<string>()
  // Both look at the whole working tree, so they run side by side.
  const [entries, gone] = await Promise.all([
    entriesOf(git, "ls-files -z -t --stage --cached --others --exclude-standard", folder),
    entriesOf(git, "ls-files -z --deleted", folder),
  ])
  const nested: Promise<string[]>[] = []
  // An entry is `? PATH`, or `TAG MODE HASH STAGE<tab>PATH`, where S means left out of the checkout.
  for (const entry of entries) {
    const untracked = entry[0] === "?"
    const path = entry.slice(untracked ? 2 : entry.indexOf("\t") + 1)
    if (untracked ? path.endsWith("/") : entry.startsWith(SUBMODULE_MODE, 2))
      nested.push(nestedFiles(root, folder, path))
    else if (entry[0] !== "S" || existsSync(join(folder, path))) files.add(path)
  }
  for (const path of gone) files.delete(path)
  return [...files, ...(await Promise.all(nested)).flat()]
}

async function walkedFiles(root: string): Promise<string[]> {
  const { rgPath } = await import("@vscode/ripgrep")
  return entriesOf({ command: [rgPath] }, WALK, root)
}

/** The files that exist and are not ignored, relative to `folder` and sorted. Secrets and symlinks are among them. */
export async function listFiles(root: string, folder = root): Promise<string[]> {
  const known = await gitFiles(root, folder)
  return (known.length > 0 ? known : await walkedFiles(folder)).sort()
}
