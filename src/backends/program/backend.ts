import { messageOf } from "../../engine/base/errors.ts"
import type { Backend, ModelSize } from "../../engine/schema/backend.ts"
import { estimateTokens, reserveRequest } from "../estimate.ts"
import { brokeOff } from "../failures.ts"
import type { Price } from "../price.ts"
import { errorExcerpt } from "../secrets.ts"
import type { ProgramAdapter } from "./adapter.ts"
import { environmentSecrets } from "./environment.ts"
import type { ProgramOptions } from "./options.ts"

/** Makes a back end that starts a program for each call. Its code loads on first use, to keep the first frame quick. */
export function programBackend(
  options: ProgramOptions,
  describe: Backend["describe"],
  load: () => Promise<ProgramAdapter>,
  listPrice?: (size?: ModelSize) => Price | null,
): Backend {
  return {
    describe,
    async run(call, hooks) {
      try {
        const [{ runProgramAgent }, adapter] = await Promise.all([import("./conversation.ts"), load()])
        const fresh = estimateTokens([call.system, call.shared, call.instructions])
        await reserveRequest(hooks, options.price ?? listPrice?.(call.size) ?? null, { fresh, cached: 0 })
        return await runProgramAgent(adapter, { call, hooks, options })
      } catch (error) {
        return brokeOff(errorExcerpt(messageOf(error), environmentSecrets(options.env)))
      }
    },
  }
}
