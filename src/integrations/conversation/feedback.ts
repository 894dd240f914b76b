import { joinParagraphs } from "../../engine/base/text/paragraphs.ts"
import { count, oneLine, printable } from "../../engine/base/text/printable.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import { isFromUser } from "../../engine/schema/own-reports.ts"
import { worstFirst } from "../../engine/schema/severity.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { assumptionsOf, basisOf, reproductionOf } from "../../engine/state/proof.ts"
import { findingsOfRound, isBlocking, isUnresolved } from "../../engine/state/select.ts"
import { describeBasis, describeReproduction, firstLine } from "../../report/proof.ts"
import { feedbackOf, isPass, roundLimitOf, undeliveredAnswers } from "./rules.ts"
import type { Conversation, RequestResult } from "./schema.ts"

/** A result that is not stored yet. `withResult` stores its feedback as a turn. */
export type PendingResult = Omit<RequestResult, "turn"> & { feedback: string }

const APPROVED = "PLAN_APPROVED"

/** The characters of feedback after which findings get only a title and a fix, since agents truncate long results. */
const DETAIL_BUDGET = 18_000
const LONGEST_FIELD = 1200
const SHORT_FIELD = 160

/** Builds the result and the feedback that the author gets for a run that has stopped. */
export function resultOfRun(run: Run, conversation: Conversation): PendingResult {
  const { status, reason } = outcomeOf(run)
  const hasPassed = isPass({ status })
  if (!hasPassed && status !== "blocked")
    return withoutVerdict(status, reason, adviceWithoutVerdict(status, run, conversation))

  const open = worstFirst(run.findings.filter(isUnresolved))
  const entries = findingEntries(run, open)
  const listed = (blocking: boolean): string[] =>
    open.flatMap((finding, at) => (isBlocking(run, finding) === blocking ? (entries[at] ?? []) : []))
  const round = `Round ${conversation.rounds + 1} of ${Math.max(conversation.rounds + 1, roundLimitOf(conversation))}`
  const lists = joinParagraphs(
    section("MUST-FIX", listed(true)),
    section("Suggestions (they do not block)", listed(false)),
    section("Settled by the user", settledByUser(run)),
    section("The user's note", conversation.request.answer?.note ? [bullet(conversation.request.answer.note)] : []),
  )
  const feedback = hasPassed
    ? joinParagraphs(`${APPROVED}\n${oneLine(reason)}.`, lists)
    : joinParagraphs(`Changes are needed: ${oneLine(reason)}. ${round}.`, lists, adviceToRevise(conversation))
  const findings = open.map((row) => ({
    id: row.id,
    title: clipped(row.lead.title, SHORT_FIELD),
    blocks: isBlocking(run, row),
  }))
  return { status, reason, feedback, findings }
}

export function withoutVerdict(status: RequestResult["status"], reason: string, next: string): PendingResult {
  const why = oneLine(reason).replace(/\.$/, "")
  const feedback = `There is no verdict, so this is neither an approval nor a rejection: ${why}. ${next}`
  return { status, reason: why, feedback, findings: [] }
}

export function errorResult(reason: string): PendingResult {
  return withoutVerdict("error", reason, "Submit it again to retry. If it fails again, tell the user.")
}

export function outOfRoundsResult({ rounds }: Conversation): PendingResult {
  const reason = `${count(rounds, "round")} ended with blocking findings, and this version was not reviewed`
  const next =
    'Do not submit it again unasked: show the user what is open, and let them decide. They can allow another round by having "review-tui inbox" open when you submit.'
  return withoutVerdict("paused", reason, next)
}

/** Extracts the feedback's lists of findings and notes. It relies on no list containing an empty line. */
export function feedbackSections(conversation: Conversation): string {
  const parts = feedbackOf(conversation).split("\n\n")
  return joinParagraphs(...parts.filter((part) => part.startsWith("## ")))
}

/** Prefixes `text` with the user's answers to earlier requests that the caller has not been told of. */
export function withMissedAnswers(conversation: Conversation, text = ""): string {
  const { turn } = conversation.request
  const missed = undeliveredAnswers(conversation).flatMap(({ id, text }) => (id < turn ? [bullet(text)] : []))
  return joinParagraphs(
    section("The user answered an earlier request while you were not waiting. Heed it", missed),
    text,
  )
}

function adviceWithoutVerdict(status: RequestResult["status"], run: Run, { request }: Conversation): string {
  const note = request.answer?.note ? ` The user's note: ${oneLine(request.answer.note)}` : ""
  if (status === "unreviewed") return `Tell the user; "review-tui doctor" shows how to connect a model.${note}`
  if (run.spentUsd >= run.settings.maxCost) return `Tell the user, who can raise --max-cost.${note}`
  return `Submit it again to go on; finished work is kept. If it stops again, tell the user.${note}`
}

function adviceToRevise(conversation: Conversation): string {
  if (conversation.rounds + 1 >= roundLimitOf(conversation)) {
    return "That was the last round. Show the user what is open, and let them decide."
  }
  return conversation.request.mode === "hook"
    ? "Revise the plan, with the smallest change that mends each item, and call ExitPlanMode again. If an item is wrong, say why in the plan."
    : `Mend each item with the smallest change, then call request again with conversation_id "${conversation.id}". If an item is wrong, first say why with the conversation tool.`
}

function section(title: string, entries: string[]): string {
  return entries.length > 0 ? [`## ${title}`, ...entries].join("\n") : ""
}

function bullet(text: string): string {
  return `- ${indented(text)}`
}

/** Keeps the lines of the user's words. Each is indented, so that none is empty or can pose as a line of ours. */
function indented(text: string): string {
  return text
    .trim()
    .split("\n")
    .map((line) => line.split("\t").map(printable).join("\t"))
    .join("\n    ")
}

/** Shortens a text and puts it on one line, so that a model's words cannot pose as the PLAN_APPROVED line. */
function clipped(text: string, length: number): string {
  const line = oneLine(text)
  return line.length > length ? `${line.slice(0, length).toWellFormed()}…` : line
}

function findingEntries(run: Run, findings: readonly Finding[]): string[] {
  let used = 0
  return findings.map((finding) => {
    const { id, severity, lead, note, returned, decision } = finding
    const reproduction = reproductionOf(run, finding)
    // The user's own comment is passed on whole, line by line.
    const isOwn = isFromUser(lead)
    const isBrief = used > DETAIL_BUDGET && !isOwn
    const field = (name: string, text: string): string[] =>
      text.trim() ? [`  ${name}: ${isOwn ? indented(text) : clipped(text, isBrief ? SHORT_FIELD : LONGEST_FIELD)}`] : []
    const labels = [
      severity,
      isOwn && "the user's comment",
      returned && "not cured by the last revision",
      decision.state === "open" && "unverified",
    ]
    const place = oneLine(lead.line === null ? lead.path : `${lead.path}:${lead.line}`)
    const details = [
      ...field("Quote", lead.quote),
      ...field("Problem", lead.problem === lead.title ? "" : lead.problem),
      ...field("Scenario", lead.scenario === lead.problem ? "" : lead.scenario),
      ...lead.evidence.flatMap(({ holds, source, quote }) =>
        holds ? field("Evidence", `${firstLine(source)}: ${quote}`) : [],
      ),
      // As a JSON string, the script keeps its line breaks and still cannot pose as another line of the feedback.
      ...(reproduction?.before && reproduction.script.length <= LONGEST_FIELD
        ? [
            `  Reproduction, which ${describeReproduction(reproduction)}: ${JSON.stringify(printable(reproduction.script))}`,
          ]
        : []),
    ]
    const entry = [
      `- ${id} (${labels.filter(Boolean).join(", ")}) ${clipped(lead.title, LONGEST_FIELD)} [${place}]`,
      ...(isBrief ? [] : details),
      ...field("Basis", lead.rule ? "" : describeBasis(basisOf(run, finding))),
      ...assumptionsOf(finding).flatMap((fact) => field("Check this first, since it is only assumed", fact)),
      ...field("Fix", lead.fix),
      ...(note ? [`  The user's note: ${indented(note)}`] : []),
    ].join("\n")
    used += entry.length
    return entry
  })
}

function settledByUser(run: Run): string[] {
  return findingsOfRound(run, run.rounds.length)
    .filter((finding) => !isUnresolved(finding) && finding.decidedIn === run.rounds.length)
    .filter(({ note, decision }) => note !== "" || (decision.by === "user" && decision.state === "rejected"))
    .map(({ id, lead, decision, note }) => bullet(`${id} ${oneLine(lead.title)}: ${decision.state}. ${note}`))
}
