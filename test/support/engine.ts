import { configure } from "../../src/config/configure.ts"
import { promptOf } from "../../src/engine/rules/next-steps.ts"
import { outcomeOf } from "../../src/engine/rules/outcome.ts"
import { resumeRun, startRun } from "../../src/engine/runtime/open.ts"
import { openStore } from "../../src/engine/storage/store.ts"
import { finding, startModel } from "./model-server.ts"
import { makeRepo } from "./repo.ts"

export const PLAN = `# Send statements by mail

### Task 1: Render the invoice
Modify \`src/invoice.ts\` to round each line to whole cents.

### Task 2: Queue the mail
Keep unsent mail in an array.

### Task 3: Clean up
Delete the PDF as soon as it is queued.
`

export const ROUNDING = finding({
  title: "Rounded lines do not add up to the total",
  problem: "Rounding each line separately makes the sum differ from the charged total by a few cents.",
  quote: "round each line to whole cents",
})
export const QUEUE = finding({
  title: "A deploy loses the unsent mail",
  problem: "The array lives in the process, so every deploy drops the messages that wait in it.",
  quote: "Keep unsent mail in an array",
})
export const CLEANUP = finding({
  title: "The attachment is gone before it is sent",
  problem: "The sender opens the PDF later, after the clean-up step has deleted that file.",
  quote: "Delete the PDF as soon as it is queued",
})
export const ROUNDING_FIX = [ROUNDING, "round each line", "round the total once"] as const
export const QUEUE_FIX = [QUEUE, "in an array", "in the outbox table"] as const
export const CLEANUP_FIX = [CLEANUP, "as soon as it is queued", "once it is sent"] as const

export const like = (call, overrides) => finding({ ...call.input, ...overrides })

export function rowOf(run, call) {
  const rows = run.findings.filter((row) => row.reports.some((report) => report.title === call.input.title))
  if (rows.length !== 1) throw new Error(`${rows.length} rows hold "${call.input.title}"`)
  return rows[0]
}

/** Resolves once the run is in a state that `holds`. */
export function until(session, holds) {
  return new Promise((resolve) => {
    session.subscribe(() => holds(session.run) && resolve(session.run))
    session.start()
    if (holds(session.run)) resolve(session.run)
  })
}

/** Sends commands that must be taken, and waits for the run to need someone again. */
export async function act(session, ...commands) {
  for (const command of commands) {
    const refusal = session.send(command)
    if (refusal) throw new Error(`${command.type} was refused: ${refusal}`)
  }
  return promptOf(await session.settled())
}

/** The engine in this process, on a real repository, through the real SDK. */
export async function openEngine(scripts = {}, files = {}) {
  const repo = await makeRepo({ "plan.md": PLAN, "src/invoice.ts": "export const cents = 100\n", ...files })
  const model = startModel(scripts)
  const store = openStore(repo.root, repo.env)
  const sessions = []
  const target = { kind: "plan", path: "plan.md", spec: null }

  async function open(opener, { noModel = false, ...settings }, more) {
    const env = noModel ? repo.env : { ...repo.env, ...model.env }
    const { backend } = await configure({ root: repo.root, env, kind: "plan", given: { model: settings.model } })
    const session = await opener({ store, settings: { fix: false, interactive: false, ...settings }, backend, ...more })
    sessions.push(session)
    return session
  }

  async function finish(opening) {
    const session = await opening
    await session.settled()
    await session.close()
    return { ...session.run, ...outcomeOf(session.run) }
  }

  return {
    repo,
    model,
    store,
    target,
    start: (settings = {}, more = {}) => open(startRun, settings, { target, ...more }),
    reopen: (settings = {}, id = undefined) => open(resumeRun, settings, { id }),
    review: (settings = {}, more = {}) => finish(open(startRun, settings, { target, ...more })),
    resume: (settings = {}, id = undefined) => finish(open(resumeRun, settings, { id })),
    plan: () => repo.read("plan.md"),
    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((session) => session.close()))
      await model[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
      if (model.refused.length > 0) throw new Error(`The server refused: ${model.refused}`)
    },
  }
}
