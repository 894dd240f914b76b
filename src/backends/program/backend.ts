import { messageOf } from "../../engine/base/errors.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { brokeOff } from "../failures.ts"
import { quoted } from "../secrets.ts"
import type { Dialect } from "./dialect.ts"
import { keysIn } from "./environment.ts"
import type { ProgramOptions } from "./options.ts"

/** A back end that starts a program for each call. Its parts load late, so as not to delay the first frame. */
export function programBackend(
  options: ProgramOptions,
  describe: Backend["describe"],
  load: () => Promise<Dialect>,
): Backend {
  return {
    describe,
    async run(call, hooks) {
      try {
        const [{ converse }, dialect] = await Promise.all([import("./conversation.ts"), load()])
        return await converse(dialect, { call, hooks, options })
      } catch (error) {
        return brokeOff(quoted(messageOf(error), keysIn(options.env)))
      }
    },
  }
}
