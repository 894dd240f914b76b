import { resolveDiff } from "../../../src/engine/diff/resolve.ts"
import { diffTarget } from "../../../src/engine/diff/target.ts"
import { finding } from "../../support/model-server.ts"

export const lines = (amount, word = "value") =>
  Array.from({ length: amount }, (_, at) => `export const ${word}${at} = ${at}\n`).join("")

export const head = (repo, name = "HEAD") => repo.git("rev-parse", name).trim()

/** What a review of this range would be shown. */
export async function change(root, range = undefined, plan = undefined) {
  const ref = await resolveDiff(root, { range, plan })
  const target = diffTarget(root, ref)
  const snapshot = await target.read()
  const { files, omitted } = snapshot.diff
  return {
    ...ref,
    target,
    snapshot,
    files,
    paths: files.map(({ path }) => path),
    omitted: Object.fromEntries(omitted.map(({ path, why }) => [path, why])),
    context: (await target.context(snapshot)).join("\n"),
  }
}

export const BUGS = {
  "src/wait.ts": `${lines(12, "a")}export const timeout = 0\n`,
  "src/find.ts": `${lines(12, "b")}export const query = "SELECT " + input\n`,
}
export const ZERO = finding({ title: "A zero timeout never expires", path: "src/wait.ts", quote: "timeout = 0" })
export const PASTED = finding({ title: "Input is pasted into SQL", path: "src/find.ts", quote: '"SELECT " + input' })
export const FIXES = [
  [ZERO, "timeout = 0", "timeout = 30"],
  [PASTED, '" + input', '?"'],
] as const

/** The findings whose quotes stand in the diff that an agent was sent. */
export const stillThere = ({ text }) => [ZERO, PASTED].filter(({ input }) => text.includes(input.quote))

/** The product's own git sees the repository's settings, and not those of the test's home. */
export function withIdentity(repo) {
  repo.git("config", "user.name", "Test")
  repo.git("config", "user.email", "test@example.com")
}
