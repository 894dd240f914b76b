import { existsSync } from "node:fs"
import { join } from "node:path"
import { queryGit } from "./git.ts"

const WALK = "--no-config --files --null --hidden --no-require-git --no-ignore-parent -g !.git -g !.jj -g !node_modules"
const SUBMODULE_MODE = "160000"

const splitAtNul = (output = ""): string[] => output.split("\0").filter(Boolean)

async function nestedFiles(root: string, parent: string, folder: string): Promise<string[]> {
  if (join(parent, folder, "/") === join(parent, "/") || !existsSync(join(parent, folder, ".git"))) return []
  return (await listFiles(root, join(parent, folder))).map((path) => join(folder, path))
}

async function gitFiles(root: string, folder: string): Promise<string[]> {
  const list = (flags: string): Promise<string[]> =>
    queryGit(root, ["ls-files", "-z", ...flags.split(" ")], { cwd: folder }).then(splitAtNul)
  const files = new Set<string>()
  // Both commands scan the whole working tree, so they run in parallel.
  const [entries, gone] = await Promise.all([
    list("-t --stage --cached --others --exclude-standard"),
    list("--deleted"),
  ])
  const nested: Promise<string[]>[] = []
  // An entry is `? PATH` or `TAG MODE HASH STAGE<tab>PATH`. The tag S marks a file that a sparse checkout omits.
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
  const child = Bun.spawn([rgPath, ...WALK.split(" ")], { cwd: root, stdin: "ignore", stderr: "ignore" })
  return splitAtNul(await child.stdout.text())
}

/**
 * Lists the files that exist and are not ignored, sorted and relative to `folder`. It includes secrets and symlinks.
 */
export async function listFiles(root: string, folder = root): Promise<string[]> {
  const known = await gitFiles(root, folder)
  return (known.length > 0 ? known : await walkedFiles(folder)).sort()
}
