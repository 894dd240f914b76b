import { configure } from "../../config/configure.ts"
import { resumeRun, startRun } from "../../engine/runtime/open.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Settings } from "../../engine/schema/settings.ts"
import type { Run } from "../../engine/schema/state.ts"
import { readRun } from "../../engine/storage/runs.ts"
import { openStore, type Store } from "../../engine/storage/store.ts"
import { storedRuns } from "../../engine/storage/stored-runs.ts"
import { basisOf } from "./basis.ts"
import { briefingOf } from "./briefing.ts"
import { roundLimitOf } from "./rules.ts"
import type { Basis, Conversation } from "./schema.ts"
import type { Conversations } from "./store.ts"
import { modelsOf, workflowFor } from "./terms.ts"
import { copyTwinRun } from "./twin.ts"

export interface Manner {
  /** A person triages. */
  interactive: boolean
  /** False where the caller's model is out of reach. No other may stand in for it. */
  usesModel: boolean
}

/** Opens the conversation's one run for its present request. Nothing has started yet. */
export async function openRun(
  conversations: Conversations,
  conversation: Conversation,
  { interactive, usesModel }: Manner,
): Promise<Session> {
  const { id, root, request } = conversation
  const { target, turn } = request
  const { env } = conversations
  const store = openStore(root, env)
  const own = ownRun(store, conversation)
  const given: Partial<Settings> = {
    ...request.options,
    workflow: workflowFor(target),
    fix: false,
    interactive,
    readOnly: { kind: "author-fixes" },
    briefing: briefingOf(conversation),
  }
  const { settings, backend } = usesModel
    ? await configure({ root, env, kind: target.kind, given })
    : { settings: given, backend: undefined }
  const { routes } = await modelsOf(root, env, request.options)
  const basis = own?.turn === turn ? own.basis : await basisOf(store, conversation, settings, routes)
  const runId = own?.id ?? copyTwinRun(conversations, store, conversation, basis)
  const revises = own !== undefined && !Bun.deepEquals(own.basis, basis)

  // The conversation counts the rounds, so the run's own limit must never stand in a submission's way.
  const needed = runId === undefined ? 1 : roundsOf(readRun(store, runId)) + 1
  const opening = { store, backend, settings: { ...settings, maxRounds: Math.max(roundLimitOf(conversation), needed) } }
  const session = await (runId === undefined ? startRun({ ...opening, target }) : resumeRun({ ...opening, id: runId }))
  try {
    const refusal = revises && session.send({ type: "revise", ids: isAnswer(own.basis, basis) ? own.awaitingFix : [] })
    if (refusal) throw new Error(`Run ${session.run.id} cannot take a revision. ${refusal}`)
    conversations.update(id, (present) => {
      const awaitingFix = own && !revises ? (present.run?.awaitingFix ?? []) : []
      return { ...present, run: { id: session.run.id, target, turn, basis, awaitingFix } }
    })
    return session
  } catch (error) {
    await session.close()
    throw error
  }
}

function ownRun(store: Store, { run, request }: Conversation): NonNullable<Conversation["run"]> | undefined {
  const fits = run && Bun.deepEquals(run.target, request.target) && storedRuns(store).some(({ id }) => id === run.id)
  return fits ? run : undefined
}

/** New text or an argument answers the findings. A change elsewhere earns a new review, but closes none of them. */
function isAnswer(before: Basis, now: Basis): boolean {
  return before.text !== now.text || before.message !== now.message
}

function roundsOf({ rounds }: Run): number {
  return rounds.filter(({ abandoned }) => !abandoned).length
}
