import { test } from "bun:test"
import { sandboxStatus } from "../../src/engine/sandbox/status.ts"

const { available, remedy } = await sandboxStatus(import.meta.dir)
if (!available && process.env.REVIEW_TUI_TEST_SANDBOX === "required") throw new Error(`No sandbox. ${remedy}`)
if (!available) console.warn(`Skipping the tests that need a sandbox. ${remedy}`)

export const sandboxTest = test.skipIf(!available)

/** Sets variables of this process for the length of a scope. */
export function withEnvironment(variables: Record<string, string>) {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const)
  Object.assign(process.env, variables)
  return {
    [Symbol.dispose]() {
      for (const [name, value] of before) {
        if (value === undefined) delete process.env[name]
        else process.env[name] = value
      }
    },
  }
}
