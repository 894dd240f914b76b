// Reviews the example's flawed plan on a copy, since a review edits it. Arguments go to review-tui.
import { cpSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const project = join(import.meta.dir, "..")
const copy = mkdtempSync(join(tmpdir(), "review-tui-example-"))
cpSync(join(project, "examples/bookings"), copy, { recursive: true })
process.stderr.write(`Working on a copy in ${copy}\n`)

// In this process's place, so that Ctrl-C and the exit code are the command's own.
const entry = join(project, "src/main.ts")
process.execve?.(entry, [entry, ...process.argv.slice(2), join(copy, "plan.md"), "--repo", copy], process.env)
throw new Error("The example needs Bun 1.5 or later, on Linux or macOS.")
