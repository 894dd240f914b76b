// Reviews the example's flawed plan on a copy, since a review edits it. Arguments go to review-tui.
import { cpSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const project = join(import.meta.dir, "..")
const copy = mkdtempSync(join(tmpdir(), "review-tui-example-"))
cpSync(join(project, "examples/bookings"), copy, { recursive: true })
process.stderr.write(`Working on a copy in ${copy}\n`)

// With no terminal to triage in, the demonstration still goes through its fixes.
const given = process.argv.slice(2)
const args = given.length === 0 && !process.stdout.isTTY ? ["--fix"] : given

// Ctrl-C reaches the command too, which decides when to end.
process.on("SIGINT", () => {})
const command = Bun.spawn([join(project, "src/main.ts"), ...args, join(copy, "plan.md"), "--repo", copy], {
  stdio: ["inherit", "inherit", "inherit"],
})
for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => command.kill(signal))

// A flawed plan that does not pass is the demonstration working. With arguments, the code is the command's own.
const VERDICTS = [0, 1, 3]
const code = await command.exited
process.exit(given.length === 0 && VERDICTS.includes(code) ? 0 : code)
