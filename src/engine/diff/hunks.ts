import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { parsePatch } from "diff"
import { UserError } from "../base/errors.ts"
import { tryGit } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import type { Hunk } from "../schema/diff.ts"

/** The lines of context around a hunk. More than git's usual three saves reviewers many lookups. */
const CONTEXT_LINES = 8

const DIFF = ["diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--text"]

/**
 * Computes the hunks between each pair of decoded texts. Git compares numbered copies outside the repository, so that
 * file names, encodings and git configuration cannot affect the patch.
 */
export async function hunksBetween(
  root: string,
  pairs: readonly { before: string; after: string }[],
): Promise<Hunk[][]> {
  using scratch = scratchFolder()
  for (const side of ["before", "after"] as const) {
    mkdirSync(join(scratch.path, side))
    for (const [at, pair] of pairs.entries()) writeFileSync(join(scratch.path, side, String(at)), pair[side])
  }
  const env = {
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: undefined,
    GIT_CONFIG_PARAMETERS: undefined,
    GIT_CEILING_DIRECTORIES: dirname(scratch.path),
  }
  const args = [...DIFF, "--histogram", `--unified=${CONTEXT_LINES}`, "before", "after"]
  const { code, output, error } = await tryGit(root, args, { env, cwd: scratch.path })
  if (code > 1) throw new UserError(`git diff failed: ${error}`)
  const patches = new Map(
    parsePatch(output.toString()).map(({ newFileName, hunks }) => [Number(newFileName?.split("/").at(-1)), hunks]),
  )
  return pairs.map((_, at) =>
    (patches.get(at) ?? []).map(({ newStart, lines }) => ({
      start: newStart,
      lines: lines.filter((line) => !line.startsWith("\\")),
    })),
  )
}
