import { UserError } from "../../engine/base/errors.ts"
import { oneLine, printable } from "../../engine/base/text/printable.ts"
import { claudeFiles } from "../../integrations/setup/claude.ts"
import { codexFiles } from "../../integrations/setup/codex.ts"
import { install, installationOf } from "../../integrations/setup/installation.ts"
import { previewOf } from "../../integrations/setup/preview.ts"
import { applyChange, plannedChange, type SettingsChange } from "../../integrations/setup/settings-file.ts"
import { print } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { textStyleOf } from "../terminal.ts"

const TOOLS = new Map([
  [
    "claude",
    {
      name: "Claude Code",
      files: claudeFiles,
      gain: "Its plans are then reviewed when it leaves plan mode, and it can ask for reviews itself.",
    },
  ],
  [
    "codex",
    { name: "Codex", files: codexFiles, gain: "Then tell it to have its plan or its code reviewed with review-tui." },
  ],
])
const COLOURS: Record<string, number> = { "+": 32, "-": 31 }

export async function run(invocation: Invocation): Promise<number> {
  const { operand = "", flags, env } = invocation
  const tool = TOOLS.get(operand)
  if (!tool)
    throw new UserError(
      `${operand && `"${operand}" cannot be set up. `}Name the tool: review-tui setup claude, or setup codex.`,
    )
  const installation = flags.remove ? undefined : installationOf(env)
  const files = tool.files(env, installation?.command)
  const changes = files.map(plannedChange).filter(({ before, after }) => before !== after)
  if (changes.length === 0 && !installation?.copy) {
    await print(`review-tui is ${flags.remove ? "not" : "already"} set up for ${tool.name}. Nothing was changed.`)
    return 0
  }

  for (const change of changes) await print(describe(change, textStyleOf(invocation).colour))
  if (installation?.copy)
    await print(`review-tui runs from a temporary folder, so it will be copied to ${installation.copy.to}.\n`)
  if (!flags.yes && !(await isConfirmed())) {
    await print("Nothing was changed.")
    return 0
  }
  if (installation) install(installation)
  for (const file of files) applyChange(file)
  await print(
    flags.remove
      ? `Removed. Restart ${tool.name}.`
      : `Done. Restart ${tool.name}. ${tool.gain}\nTo triage findings yourself, leave "review-tui inbox" open. To undo: review-tui setup ${operand} --remove`,
  )
  return 0
}

function describe(change: SettingsChange, colour: boolean): string {
  const paint = (line: string): string => (colour ? `\x1b[${COLOURS[line.charAt(0)] ?? 2}m${line}\x1b[0m` : line)
  const title = `${oneLine(change.path)}${change.before === "" ? " (new)" : ""}`
  return [title, ...previewOf(change).map((line) => paint(printable(line))), ""].join("\n")
}

async function isConfirmed(): Promise<boolean> {
  process.stdout.write("Make this change? [y/N] ")
  for await (const line of console) if (line !== "" || process.stdin.isTTY) return /^y(es)?$/i.test(line.trim())
  await print("")
  throw new UserError("There was no answer, so nothing was changed. Add --yes to make the change without being asked.")
}
