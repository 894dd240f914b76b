import { existsSync } from "node:fs"
import { join } from "node:path"

// A file monitor and a lazy fetch are the ways in which a repository's config could make a listing run a command.
const GIT_LIST = "git -c core.fsmonitor=false ls-files -z"
const GIT_ENV = { GIT_NO_LAZY_FETCH: "1", GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
const WALK = "--no-config --files --null --hidden --no-require-git --no-ignore-parent -g !.git -g !node_modules"
const SUBMODULE_MODE = "160000"

async function entriesOf(command: string[], cwd: string): Promise<string[]> {
  const child = Bun.spawn(command, { cwd, env: { ...process.env, ...GIT_ENV }, stdin: "ignore", stderr: "ignore" })
  return (await child.stdout.text()).split("\0").filter(Boolean)
}

/** The output of a git command that only reads. Empty if it fails, or if there is no git. */
export async function askGit(root: string, args: string[], input = ""): Promise<string> {
  if (!Bun.which("git")) return ""
  const options = {
    cwd: root,
    env: { ...process.env, ...GIT_ENV },
    stdin: Buffer.from(input),
    stderr: "ignore",
  } as const
  const child = Bun.spawn(["git", "-c", "core.fsmonitor=false", ...args], options)
  const output = await child.stdout.text()
  return (await child.exited) === 0 ? output : ""
}

async function nestedFiles(root: string, folder: string): Promise<string[]> {
  if (join(root, folder, "/") === join(root, "/") || !existsSync(join(root, folder, ".git"))) return []
  return (await listFiles(join(root, folder))).map((path) => join(folder, path))
}

async function gitFiles(root: string): Promise<string[]> {
  const files = new Set<string>()
  // Both look at the whole working tree, so they run side by side.
  const [entries, gone] = await Promise.all([
    entriesOf(`${GIT_LIST} -t --stage --cached --others --exclude-standard`.split(" "), root),
    entriesOf(`${GIT_LIST} --deleted`.split(" "), root),
  ])
  const nested: Promise<string[]>[] = []
  // An entry is `? PATH`, or `TAG MODE HASH STAGE<tab>PATH`, where S means left out of the checkout.
  for (const entry of entries) {
    const untracked = entry[0] === "?"
    const path = entry.slice(untracked ? 2 : entry.indexOf("\t") + 1)
    if (untracked ? path.endsWith("/") : entry.startsWith(SUBMODULE_MODE, 2)) nested.push(nestedFiles(root, path))
    else if (entry[0] !== "S" || existsSync(join(root, path))) files.add(path)
  }
  for (const path of gone) files.delete(path)
  return [...files, ...(await Promise.all(nested)).flat()]
}

async function walkedFiles(root: string): Promise<string[]> {
  const { rgPath } = await import("@vscode/ripgrep")
  return entriesOf([rgPath, ...WALK.split(" ")], root)
}

/** The files that exist and are not ignored, relative to `root` and sorted. Secrets and symlinks are among them. */
export async function listFiles(root: string): Promise<string[]> {
  const known = Bun.which("git") ? await gitFiles(root) : []
  return (known.length > 0 ? known : await walkedFiles(root)).sort()
}
