import { UserError } from "../engine/base/errors.ts"
import { print } from "../report/output.ts"

const YES = /^y(es)?$/i

/** Asks a yes-or-no question on standard input. With no answer at all it throws, and names `--yes`. */
export async function isConfirmed(question: string): Promise<boolean> {
  process.stdout.write(`${question} [y/N] `)
  for await (const line of console) if (line !== "" || process.stdin.isTTY) return YES.test(line.trim())
  await print("")
  throw new UserError("There was no answer, so nothing was changed. Add --yes to make the change without being asked.")
}

/** Asks before money is spent. Only a person at a terminal may answer, and the question stays out of the report. */
export async function isSpendingConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new UserError("There is no terminal to ask in, so nothing was spent. Add --yes to go ahead.")
  process.stderr.write("Go ahead? [y/N] ")
  for await (const line of console) return YES.test(line.trim())
  return false
}
