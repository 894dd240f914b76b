import { serveStdio } from "@modelcontextprotocol/server/stdio"
import { abortOnStop } from "../../engine/base/signals.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { Conversations } from "../../integrations/conversation/store.ts"
import { BackgroundRequests } from "../../integrations/mcp/background-requests.ts"
import { createServer } from "../../integrations/mcp/server.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { progressLines } from "../progress.ts"
import { optionsOf } from "../request-options.ts"
import { storeOf } from "../store.ts"

/** The default wait. It is just under the 300 seconds after which Codex cancels a tool call. */
const WAIT_SECONDS = 280

export async function run(invocation: Invocation): Promise<number> {
  const { cwd, env, flags } = invocation
  const conversations = new Conversations(env)
  const background = new BackgroundRequests(conversations, !flags["no-tmux"], progressLines)
  const host = {
    cwd,
    root: storeOf(invocation).root,
    options: optionsOf(invocation),
    conversations,
    background,
    own: new Set<string>(),
  }
  if (process.stdin.isTTY)
    note('This is a server for coding agents. "review-tui setup claude" or "codex" connects one.')

  const { promise: ended, resolve: end } = Promise.withResolvers<void>()
  abortOnStop().addEventListener("abort", () => end())
  for (const event of ["end", "close", "error"]) process.stdin.on(event, () => end())
  const server = serveStdio(() => createServer(host, 1000 * (flags.wait ?? WAIT_SECONDS)), {
    onerror: (error) => note(`review-tui: ${oneLine(error.message)}`),
  })
  await ended
  await background.close()
  await server.close()
  return 0
}
