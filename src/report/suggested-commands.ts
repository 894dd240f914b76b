import { detectedVendors, flagsFor } from "../config/vendors.ts"
import { shellQuote } from "../engine/base/shell-quote.ts"
import { findRoot } from "../engine/repo/root.ts"
import { continuation } from "../engine/rules/interpret.ts"
import { promptOf } from "../engine/rules/next-steps.ts"
import { isFinished, outcomeOf } from "../engine/rules/outcome.ts"
import type { Run } from "../engine/schema/state.ts"
import { blockingFindings, mayEdit } from "../engine/state/select.ts"
import type { SuggestedCommand } from "./shape.ts"

const CONNECT_MODEL: SuggestedCommand = {
  why: "To connect a model, log in to claude or codex, or set a key",
  command: "export ANTHROPIC_API_KEY=...",
}

/** The commands that the report suggests as next steps. */
export function suggestedCommands(run: Run, cwd: string): SuggestedCommand[] {
  const { status } = outcomeOf(run)
  const needsSignOff = status === "conditional" && !run.signedOff && run.target.kind === "plan"
  if (needsSignOff) return [{ why: "To sign it off in the TUI", command: resumeCommand(run, cwd, false) }]
  if (status === "passed" || status === "conditional") return approvalCommands(run)
  const resume = isFinished(run) || status === "unreviewed" ? undefined : commandToContinue(run, cwd)
  return [...(run.settings.hasModel ? [] : [connectModel(run, cwd)]), ...(resume ? [resume] : [])]
}

/** Suggests the vendor whose key is already set, or else how to get a model. */
function connectModel(run: Run, cwd: string): SuggestedCommand {
  const [found] = detectedVendors(process.env)
  if (!found) return CONNECT_MODEL
  return {
    why: `To send it to ${found.vendor}, since ${found.variable} is set`,
    command: `${resumeCommand(run, cwd)} ${flagsFor(found)}`,
  }
}

/** The command that resumes a run, with `--fix` if the run had it. */
export function resumeCommand(run: Run, cwd: string, fix = run.settings.fix): string {
  return `${commandFor("resume", run, cwd)}${fix ? " --fix" : ""}`
}

/** Builds a command for this run, with `--repo` if `cwd` is outside the run's repository. */
export function commandFor(command: string, run: Run, cwd: string): string {
  const repo = findRoot(cwd, null) === run.origin ? "" : ` --repo ${shellQuote(run.origin)}`
  return `review-tui ${command} ${run.id}${repo}`
}

function approvalCommands(run: Run): SuggestedCommand[] {
  const isMaestros = run.target.kind === "plan" && run.target.path.split("/").includes(".maestro")
  return isMaestros ? [{ why: "To approve it in Maestro", command: "maestro plan-approve" }] : []
}

function commandToContinue(run: Run, cwd: string): SuggestedCommand {
  const prompt = promptOf(run)
  const resume = resumeCommand(run, cwd)
  if (prompt?.kind === "failed") return { why: "To try again", command: resume }
  if (prompt?.kind === "pause" && prompt.reason === "spend-limit") {
    return { why: "To go on", command: `${resume} --max-cost ${continuation(run, prompt.reason).maxCost}` }
  }
  if (prompt?.kind === "pause" && prompt.reason === "round-limit") {
    const counted = run.rounds.filter((round) => !round.abandoned).length
    return { why: "For one more round", command: `${resume} --max-rounds ${counted + 1}` }
  }
  if (run.settings.interactive) return { why: "To go on", command: resume }
  if (prompt?.kind === "question") {
    return {
      why: "Or answer here, in words or by number",
      command: resume + " --answer ANSWER".repeat(prompt.questions.length),
    }
  }
  if (prompt?.kind !== "triage") return { why: "To go on", command: resume }
  const hasAccepted = blockingFindings(run).some((finding) => finding.decision.state === "accepted")
  return hasAccepted && !mayEdit(run) && run.settings.readOnly === null
    ? { why: "To fix what is accepted", command: resumeCommand(run, cwd, true) }
    : { why: "To decide in the TUI", command: resumeCommand(run, cwd, false) }
}
