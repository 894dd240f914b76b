import { lstatSync, mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { REPOSITORY_FILE } from "../../config/files.ts"
import { messageOf, UserError } from "../../engine/base/errors.ts"
import { resolveInside } from "../../engine/repo/access.ts"
import { textBlock } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"

const CONFIGURATION = `# review-tui's settings for this repository. Remove the # before a setting to use it.
# Models, servers and keys belong in your own file, ~/.config/review-tui/config.toml.
# Rules that every reviewer should know go in .review-tui/rules.md.

# How plans are reviewed: plan, quick, auto, skeptic or debate.
# workflow = "plan"

# Who reviews plans. A file in .review-tui/reviewers/ adds a reviewer of its name.
# reviewers = ["structural", "adversarial", "skeptic"]

# Limits for one run. They can only lower those of the person who runs it.
# max_rounds = 3
# max_cost = 5

# [diff]
# Who reviews code.
# reviewers = ["logic", "design"]
# Changed files to leave out of a review.
# exclude = ["*.snap"]
`

const REVIEWER = `---
# An example of a reviewer of your own. It takes part only when the work touches one of these paths.
# Edit it, copy it under another name, or delete it.
paths: ["**/migrations/**"]
---
Check each database migration.

- It must work while the previous release is still running.
- It must not drop or rewrite data unless an earlier release has stopped using it.
- It must not lock a large table for long.

A migration that can lose data is a blocker.
`

const FILES = { [REPOSITORY_FILE]: CONFIGURATION, ".review-tui/reviewers/migrations.md": REVIEWER }

export async function run(invocation: Invocation): Promise<number> {
  const { root } = storeOf(invocation)
  const written = Object.entries(FILES).flatMap(([path, text]) => (create(root, path, text) ? path : []))
  const kept = Object.keys(FILES).filter((path) => !written.includes(path))
  const said = [
    ...written.map((path) => `Wrote ${path}.`),
    ...kept.map((path) => `${path} exists, and was left as it is.`),
  ]
  await printResult({ version: 1, written, kept }, () => said.map((text) => textBlock(text)), invocation)
  return 0
}

/** Writes a file unless there is one, and says whether it did. */
function create(root: string, path: string, text: string): boolean {
  const place = resolveInside(root, path)
  if (!place.ok) throw new UserError(`${place.why}, so it was not written.`)
  try {
    if (lstatSync(join(root, path), { throwIfNoEntry: false })) return false
    mkdirSync(dirname(place.absolute), { recursive: true })
    writeFileSync(place.absolute, text, { flag: "wx" })
    return true
  } catch (error) {
    throw new UserError(`${path} cannot be written (${messageOf(error)}).`)
  }
}
