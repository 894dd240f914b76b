import { TOKEN_ADVICE } from "../../backends/claude/faults.ts"
import { CLAUDE_TOKEN_VARIABLE } from "../../backends/program/environment.ts"
import { readUserFile } from "../../config/files.ts"
import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { shellQuote } from "../../engine/base/shell-quote.ts"
import { oneLine, printable } from "../../engine/base/text/printable.ts"
import { findRoot } from "../../engine/repo/root.ts"
import { claudeFiles } from "../../integrations/setup/claude.ts"
import { codexFiles } from "../../integrations/setup/codex.ts"
import { install, installationOf } from "../../integrations/setup/installation.ts"
import { previewOf } from "../../integrations/setup/preview.ts"
import {
  applyChange,
  plannedChange,
  type SettingsChange,
  type SettingsFile,
  type SetupRequest,
} from "../../integrations/setup/settings-file.ts"
import { print } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { isConfirmed } from "../confirm.ts"
import { textStyleOf } from "../terminal.ts"

interface Tool {
  name: string
  files(request: SetupRequest): SettingsFile[]
  /** Which reviews will now start, and so be paid for. */
  cost: string
  gain: string
  /** What else the user must do for this request to work, if anything. */
  advice(request: SetupRequest): string | undefined
}

const TOOLS = new Map<string, Tool>([
  [
    "claude",
    {
      name: "Claude Code",
      files: claudeFiles,
      cost: "Each plan that Claude Code presents",
      gain: "Its plans are then reviewed when it leaves plan mode, and it can ask for reviews itself.",
      advice: ({ env }) => (env.CLAUDE_CODE_OAUTH_TOKEN && !env[CLAUDE_TOKEN_VARIABLE] ? TOKEN_ADVICE : undefined),
    },
  ],
  [
    "codex",
    {
      name: "Codex",
      files: codexFiles,
      cost: "Each plan or change that Codex sends for review",
      gain: "Then tell it to have its plan or its code reviewed with review-tui.",
      advice: ({ root }) => root && "Codex reads this file only once you have told it to trust the repository.",
    },
  ],
])
const COLOURS: Record<string, number> = { "+": 32, "-": 31 }

export async function run(invocation: Invocation): Promise<number> {
  const { operand = "", flags, env, cwd } = invocation
  const tool = TOOLS.get(operand)
  if (!tool)
    throw new UserError(
      `${operand && `"${operand}" cannot be set up. `}Name the tool: review-tui setup claude, or setup codex.`,
    )
  const installation = flags.remove ? undefined : installationOf(env)
  const root = flags.repo === undefined ? undefined : findRoot(findRoot(cwd, flags.repo), null)
  const keyVariables = flags.remove ? [] : await keyVariablesOf(env)
  const request = { env, command: installation?.command, root, keyVariables }
  const files = tool.files(request)
  const changes = changesTo(files)
  const where = root ? ` in ${oneLine(root)}` : ""
  if (changes.length === 0 && !installation?.copy) {
    await print(
      `review-tui is ${flags.remove ? "not" : "already"} set up for ${tool.name}${where}. Nothing was changed.`,
    )
    return 0
  }

  for (const change of changes) await print(describe(change, textStyleOf(invocation).colour))
  if (installation?.copy)
    await print(`review-tui runs from a temporary folder, so it will be copied to ${installation.copy.to}.\n`)
  if (!flags.remove) await print(`${noticesOf(tool, operand, request).join("\n")}\n`)
  if (!flags.yes && !(await isConfirmed("Make this change?"))) {
    await print("Nothing was changed.")
    return 0
  }
  if (installation) install(installation)
  for (const file of files) applyChange(file)
  await print(
    flags.remove
      ? `Removed. Restart ${tool.name}.`
      : `Done. Restart ${tool.name}. ${tool.gain}\nTo triage findings yourself, leave "review-tui inbox" open. To undo: review-tui setup ${operand}${root ? ` --repo ${shellQuote(oneLine(root))}` : ""} --remove`,
  )
  return 0
}

function changesTo(files: SettingsFile[]): SettingsChange[] {
  return files.map(plannedChange).filter(({ before, after }) => before !== after)
}

/** Lists the `api_key_env` settings. A broken configuration does not stop `setup`, since every review reports it. */
async function keyVariablesOf(env: Environment): Promise<string[]> {
  const user = await readUserFile(env).catch(() => undefined)
  return Object.values(user?.values.backends ?? {}).flatMap((table) => Object(table).api_key_env ?? [])
}

/** Says what the user should know before agreeing: what will be paid for, and where. */
function noticesOf(tool: Tool, operand: string, request: SetupRequest): string[] {
  const { root } = request
  const isEverywhere = !root || changesTo(tool.files({ ...request, root: undefined, command: undefined })).length > 0
  return [
    `${tool.cost} in ${root ? oneLine(root) : "any repository"} will now cost money, or part of your subscription's allowance.`,
    '"review-tui doctor" shows who is paid, and max_cost in the configuration limits each review.',
    !root && `To limit this to one repository: review-tui setup ${operand} --repo .`,
    root && isEverywhere && `It is also set up for all repositories. To end that: review-tui setup ${operand} --remove`,
    tool.advice(request),
  ].filter((line) => typeof line === "string")
}

function describe(change: SettingsChange, colour: boolean): string {
  const paint = (line: string): string => (colour ? `\x1b[${COLOURS[line.charAt(0)] ?? 2}m${line}\x1b[0m` : line)
  const title = `${oneLine(change.path)}${change.before === "" ? " (new)" : ""}`
  return [title, ...previewOf(change).map((line) => paint(printable(line))), ""].join("\n")
}
