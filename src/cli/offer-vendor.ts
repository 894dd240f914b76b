import { readUserFile, type UserFile } from "../config/files.ts"
import { remember } from "../config/remember.ts"
import type { DetectedVendor } from "../config/vendors.ts"
import type { Environment } from "../engine/base/environment.ts"
import { messageOf } from "../engine/base/errors.ts"
import { note } from "../report/output.ts"

const CTRL_C = "\x03"
const NOT_NOW = ["\x1b", "\r", "\n", "\x04", "q"]

/** Asks whether reviews may go to a vendor whose key is set, and saves the answer. Returns the back end agreed to. */
export async function offerVendor(vendors: readonly DetectedVendor[], env: Environment): Promise<string | undefined> {
  const user = await readUserFile(env)
  const offered = user.values.offer_backend === false ? [] : vendors.filter(({ needsModel }) => !needsModel)
  for (const { name, vendor, variable } of offered) {
    const key = await askKey(
      `No model is set up, but ${variable} is set.\nSend what you review, and the code that reviewers read, to ${vendor}? ` +
        "It bills your account.\n  y yes, from now on   n no, do not ask again   esc not now ",
    )
    if (key === "n") continue
    if (key === "y") await save(user, `backend = "${name}"`)
    return key === "y" ? name : undefined
  }
  if (offered.length > 0 && user.values.offer_backend === undefined) await save(user, "offer_backend = false")
  return undefined
}

async function save(user: UserFile, setting: string): Promise<void> {
  await remember(user, setting).then(
    () => note(`Saved ${setting} in ${user.name}`),
    (error) => note(`The answer holds for this run only (${messageOf(error)}). To keep it, set ${setting}`),
  )
}

/** Waits for `y`, `n` or a key that means "not now". Pasted text is ignored, so that it cannot give consent. */
async function askKey(question: string): Promise<string> {
  const { stdin, stdout } = process
  const { promise, resolve } = Promise.withResolvers<string>()
  const onData = (data: Buffer | string): void => {
    const key = data
      .toString()
      .toLowerCase()
      .replace(/(?<=.)[\r\n]+$/, "")
    if (["y", "n", CTRL_C, ...NOT_NOW].includes(key)) resolve(key)
  }
  stdin.setRawMode(true).on("data", onData).resume()
  stdout.write(question)
  const key = await promise
  stdin.off("data", onData).setRawMode(false).pause()
  stdout.write("\n")
  return key === CTRL_C ? process.exit(130) : key
}
