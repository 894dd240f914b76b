import { messageOf } from "../../engine/base/errors.ts"
import { abortOnStop } from "../../engine/base/signals.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { Conversations } from "../../integrations/conversation/store.ts"
import { decideHook } from "../../integrations/hook/decide.ts"
import { type HookEvent, PLAN_TOOL, parseEvent } from "../../integrations/hook/event.ts"
import { hookOutput } from "../../integrations/hook/output.ts"
import { note, print } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { optionsOf } from "../request-options.ts"

/** The default wait. It is just under the 600 seconds after which Claude Code ends a hook by default. */
const WAIT_SECONDS = 570

/**
 * Answers one hook event. It always exits 0, since Claude Code reads exit 2 as a refusal that no revision could lift.
 */
export async function run(invocation: Invocation): Promise<number> {
  await print(JSON.stringify(await answer(invocation)))
  return 0
}

async function answer(invocation: Invocation): Promise<object> {
  const { cwd, env, flags } = invocation
  let event: HookEvent | undefined
  try {
    event = parseEvent(process.stdin.isTTY ? "" : await Bun.stdin.text())
    if (event.tool_name !== PLAN_TOOL) {
      note(`review-tui: this hook is for ${PLAN_TOOL}, and leaves ${oneLine(event.tool_name)} alone.`)
      return {}
    }
    const decision = await decideHook(event, {
      conversations: new Conversations(env),
      cwd,
      repo: flags.repo ?? null,
      options: optionsOf(invocation),
      tmux: !flags["no-tmux"],
      signal: AbortSignal.any([abortOnStop(), AbortSignal.timeout(1000 * (flags.wait ?? WAIT_SECONDS))]),
    })
    return hookOutput(event, decision)
  } catch (error) {
    const why = `This plan is not reviewed. ${oneLine(messageOf(error))}`
    note(`review-tui: ${why}`)
    return hookOutput(event, { kind: "ask", why, feedback: why })
  }
}
