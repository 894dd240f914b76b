import { ENTRY } from "../support/cli.ts"
import { finding, type Script, startModel } from "../support/model-server.ts"
import { type Files, makeRepo } from "../support/repo.ts"
import { openTerminal, type TerminalOptions } from "../support/terminal.ts"

export const PLAN = `# Resize uploaded photos

### Task 1: Make thumbnails
Scale each photo inside the upload request.

### Task 2: Tidy up
Delete the original afterwards.
`
export const SLOW = finding({
  title: "Large uploads will time out",
  problem: "Scaling a panorama takes longer than the proxy waits.",
  line: 4,
  quote: "inside the upload request",
})
export const LOSS = finding({
  title: "Originals cannot be recovered",
  problem: "Once deleted, no other size can ever be produced.",
  line: 7,
  quote: "Delete the original",
})
export const SLOW_FIX = [SLOW, "inside the upload request", "in a background job"] as const
export const LOSS_FIX = [LOSS, "Delete the original", "Archive the original"] as const

interface Options extends Partial<Pick<TerminalOptions, "size" | "env">> {
  args?: string[]
  files?: Files
  /** In place of the plain command. */
  shell?: string
}

/** The real command on a small plan, in a pseudo-terminal. With null for the scripts there is no model. */
export async function openReview(scripts: Record<string, Script> | null, options: Options = {}) {
  const stack = new AsyncDisposableStack()
  const repo = stack.use(await makeRepo({ "plan.md": PLAN, ...options.files }))
  const model = stack.use(startModel(scripts ?? {}))
  const env = { ...repo.env, ...(scripts && model.env), ...options.env }
  const command = options.shell ? ["sh", "-c", options.shell, ENTRY] : [ENTRY, ...(options.args ?? ["plan.md"])]
  const terminal = stack.use(openTerminal(command, { cwd: repo.root, env, size: options.size }))
  return { ...terminal, repo, model, [Symbol.asyncDispose]: () => stack.disposeAsync() }
}
