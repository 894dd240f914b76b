import { UserError } from "../engine/base/errors.ts"
import { print } from "../report/output.ts"

/** Asks a yes-or-no question on standard input. With no answer at all it throws, and names `--yes`. */
export async function isConfirmed(question: string): Promise<boolean> {
  process.stdout.write(`${question} [y/N] `)
  for await (const line of console) if (line !== "" || process.stdin.isTTY) return /^y(es)?$/i.test(line.trim())
  await print("")
  throw new UserError("There was no answer, so nothing was changed. Add --yes to make the change without being asked.")
}
