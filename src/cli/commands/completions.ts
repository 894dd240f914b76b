import { UserError } from "../../engine/base/errors.ts"
import { print } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { bashScript } from "../completions/bash.ts"
import { fishScript } from "../completions/fish.ts"
import { completedCommands } from "../completions/model.ts"
import { zshScript } from "../completions/zsh.ts"

const SCRIPTS = new Map(Object.entries({ bash: bashScript, zsh: zshScript, fish: fishScript }))

export async function run({ operand }: Invocation): Promise<number> {
  const script = SCRIPTS.get(operand ?? "")
  if (!script) {
    const problem = operand === undefined ? "Name a shell" : `There are no completions for "${operand}"`
    throw new UserError(`${problem}. Choose from: ${[...SCRIPTS.keys()].join(", ")}.`)
  }
  await print(script(completedCommands()))
  return 0
}
