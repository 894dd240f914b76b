import { configure } from "../../config/configure.ts"
import { labelled } from "../../engine/agents/briefs.ts"
import { joinParagraphs } from "../../engine/base/text/paragraphs.ts"
import { resumeRun, startRun } from "../../engine/runtime/open.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Settings } from "../../engine/schema/settings.ts"
import type { Run } from "../../engine/schema/state.ts"
import { readRun, storedRuns } from "../../engine/storage/runs.ts"
import { openStore, type Store } from "../../engine/storage/store.ts"
import { modelAccess, workflowFor } from "./caller-settings.ts"
import { reuseRun, reviewInputsOf } from "./review-inputs.ts"
import { currentTurns, roundLimitOf } from "./rules.ts"
import type { Conversation, ReviewInputs } from "./schema.ts"
import type { Conversations } from "./store.ts"

export interface ReviewMode {
  /** True if the user triages the findings in the inbox. */
  interactive: boolean
  /** False if this process cannot reach the caller's model. No other model may be used in its place. */
  usesModel: boolean
}

/** Opens the run for the current request without starting it. All of a conversation's requests share one run. */
export async function openRun(
  conversations: Conversations,
  conversation: Conversation,
  { interactive, usesModel }: ReviewMode,
): Promise<Session> {
  const { id, root, request } = conversation
  const { target, turn } = request
  const { env } = conversations
  const store = openStore(root, env)
  const own = existingRun(store, conversation)
  const given: Partial<Settings> = {
    ...request.options,
    workflow: workflowFor(target, request.options),
    fix: false,
    interactive,
    readOnly: { kind: "author-fixes" },
    briefing: briefingOf(conversation),
  }
  const { settings, backend } = usesModel
    ? await configure({ root, env, kind: target.kind, given })
    : { settings: given, backend: undefined }
  const { routes } = await modelAccess(root, env, request.options)
  const inputs = own?.turn === turn ? own.basis : await reviewInputsOf(store, conversation, settings, routes)
  const runId = own?.id ?? reuseRun(conversations, store, conversation, inputs)
  const revises = own !== undefined && !Bun.deepEquals(own.basis, inputs)

  // The conversation enforces the round limit, so the run's own limit is raised to allow this submission.
  const needed = runId === undefined ? 1 : countedRounds(readRun(store, runId)) + 1
  const opening = { store, backend, settings: { ...settings, maxRounds: Math.max(roundLimitOf(conversation), needed) } }
  const session = await (runId === undefined ? startRun({ ...opening, target }) : resumeRun({ ...opening, id: runId }))
  try {
    const refusal =
      revises && session.send({ type: "revise", ids: addressesFindings(own.basis, inputs) ? own.awaitingFix : [] })
    if (refusal) throw new Error(`Run ${session.run.id} cannot take a revision. ${refusal}`)
    conversations.update(id, (present) => {
      const awaitingFix = own && !revises ? (present.run?.awaitingFix ?? []) : []
      return { ...present, run: { id: session.run.id, target, turn, basis: inputs, awaitingFix } }
    })
    return session
  } catch (error) {
    await session.close()
    throw error
  }
}

function existingRun(store: Store, { run, request }: Conversation): NonNullable<Conversation["run"]> | undefined {
  const fits = run && Bun.deepEquals(run.target, request.target) && storedRuns(store).some(({ id }) => id === run.id)
  return fits ? run : undefined
}

/**
 * Whether the author has responded to the findings, with new text or a message. Any other change to the inputs gets a
 * new review, but closes no finding.
 */
function addressesFindings(before: ReviewInputs, now: ReviewInputs): boolean {
  return before.text !== now.text || before.message !== now.message
}

function countedRounds({ rounds }: Run): number {
  return rounds.filter(({ abandoned }) => !abandoned).length
}

const MAX_BRIEFING_CHARACTERS = 120_000

/** Renders the conversation so far for the reviewers of a later round. It is empty for a first review. */
function briefingOf(conversation: Conversation): string {
  const told = currentTurns(conversation).filter(({ kind }) => kind !== "notice" && kind !== "consent")
  if (told.every(({ kind }) => kind === "submission")) return ""
  let room = MAX_BRIEFING_CHARACTERS
  const firstKept = told.findLastIndex(({ text }) => {
    room -= text.length
    return room < 0
  })
  return joinParagraphs(
    firstKept >= 0 && "(Earlier turns are left out.)",
    ...told.slice(firstKept + 1).map(({ role, text }) => labelled(role, text.replace(/<(\/conversation)/gi, "< $1"))),
  )
}
