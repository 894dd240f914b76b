import { messageOf } from "../../engine/base/errors.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { brokeOff } from "../failures.ts"
import { errorExcerpt } from "../secrets.ts"
import type { ProgramAdapter } from "./adapter.ts"
import { environmentSecrets } from "./environment.ts"
import type { ProgramOptions } from "./options.ts"

/** Makes a back end that starts a program for each call. Its code loads on first use, to keep the first frame quick. */
export function programBackend(
  options: ProgramOptions,
  describe: Backend["describe"],
  load: () => Promise<ProgramAdapter>,
): Backend {
  return {
    describe,
    async run(call, hooks) {
      try {
        const [{ runProgramAgent }, adapter] = await Promise.all([import("./conversation.ts"), load()])
        return await runProgramAgent(adapter, { call, hooks, options })
      } catch (error) {
        return brokeOff(errorExcerpt(messageOf(error), environmentSecrets(options.env)))
      }
    },
  }
}
