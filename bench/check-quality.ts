/** Scores `missing-path` on labelled plans: `bun bench/check-quality.ts [--list] FOLDER...`. See docs/check-rules.md. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, dirname, join } from "node:path"
import { z } from "zod"
import { sha256 } from "../src/engine/base/text/hash.ts"
import { resolvePlan } from "../src/engine/plan/resolve.ts"
import { planTarget } from "../src/engine/plan/target.ts"
import type { CheckFinding } from "../src/engine/schema/findings.ts"

const Texts = z.record(z.string(), z.string())
const Names = z.record(z.string(), z.array(z.string()))
const Label = z.object({
  path: z.string(),
  kind: z.string(),
  why: z.string().optional(),
  resolved: z.string().nullish(),
})
const Case = z.object({ plan_path: z.string(), files: Texts, labels: z.array(Label), sibling_labels: z.array(Label) })
const Scripts = z.object({ package_json: Names, makefile: Names, justfile: Names })

const TAKEN_AT_ONCE = 5
const isListing = Bun.argv.includes("--list")
const folders = Bun.argv.slice(2).filter((argument) => argument !== "--list")
if (folders.length === 0) {
  console.error("Name the cases' folders, each with case.json, tree.tsv, scripts.json and gitignores.json.")
  process.exit(2)
}

/** The repository as it stood, with blank lines for its files' text. */
function filesOf(folder: string, own: Record<string, string>): Map<string, string> {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8")
  const files = new Map<string, string>()
  for (const row of read("tree.tsv").trimEnd().split("\n")) {
    const [path = "", lines] = row.split("\t")
    files.set(path, "\n".repeat(Math.max(0, Number(lines))))
  }
  for (const [path, text] of Object.entries(Texts.parse(JSON.parse(read("gitignores.json"))))) files.set(path, text)
  const { package_json, makefile, justfile } = Scripts.parse(JSON.parse(read("scripts.json")))
  for (const [path, names] of Object.entries(package_json))
    files.set(path, JSON.stringify({ scripts: Object.fromEntries(names.map((name) => [name, "true"])) }))
  for (const [path, names] of Object.entries({ ...makefile, ...justfile }))
    files.set(path, names.map((name) => `${name}:\n`).join(""))
  for (const [local, path] of Object.entries(own)) files.set(path, read(local))
  return files
}

function nameOf(path: string): string {
  return basename(path.replace(/[:#][~L\d].*/, ""))
}

const score = { alarms: 0, others: 0, wanted: 0, caught: 0, everyWanted: 0, everyCaught: 0 }
for (const folder of folders) {
  const plan = Case.parse(await Bun.file(join(folder, "case.json")).json())
  const files = filesOf(folder, plan.files)
  const root = mkdtempSync(join(tmpdir(), "review-tui-bench-"))
  const git = (...args: string[]): unknown => Bun.spawnSync(["git", "--literal-pathspecs", ...args], { cwd: root })
  const write = (path: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), files.get(path) ?? "")
  }
  for (const path of files.keys()) write(path)
  git("init")
  git("add", "-Af")
  const target = planTarget(root, await resolvePlan(plan.plan_path, { cwd: root, root, spec: null }))
  const snapshot = await target.read()
  const list = (what: string, text: string): unknown => isListing && console.log(`${basename(folder)} ${what}: ${text}`)
  const isMissing = ({ rule }: CheckFinding): boolean => rule === "missing-path"

  const labels = [...plan.labels, ...plan.sibling_labels]
  const real = labels.filter(({ kind }) => kind === "missing").map(({ path }) => path)
  const untracked = labels.filter(({ why }) => why === "not-tracked" || why === "added-with-the-plan")
  const fair = new Set([...real, ...untracked.map(({ path }) => path)].map(nameOf))
  for (const found of await target.check(snapshot)) {
    if (isMissing(found) && fair.has(nameOf(found.subject))) continue
    score[isMissing(found) ? "alarms" : "others"]++
    list(found.rule, `${found.subject} at ${basename(found.path)}:${found.line} ${found.quote}`)
  }

  const own = Object.values(plan.files)
  const relied = plan.labels.flatMap(({ kind, path, resolved }) =>
    kind === "exists" && path.includes("/") && resolved ? [resolved] : [],
  )
  const order = [...new Set(relied)].filter((path) => files.has(path) && !own.includes(path))
  order.sort((a, b) => (sha256(a) < sha256(b) ? -1 : 1))
  for (let at = 0; at === 0 || at < order.length; at += TAKEN_AT_ONCE) {
    const taken = order.slice(at, at + TAKEN_AT_ONCE)
    if (taken.length > 0) git("rm", "-qf", ...taken)
    const flagged = new Set((await target.check(snapshot)).filter(isMissing).map(({ subject }) => nameOf(subject)))
    const wanted = new Set([...taken, ...(at === 0 ? real : [])].map(nameOf))
    const caught = wanted.intersection(flagged).size
    for (const name of wanted.difference(flagged)) list(at === 0 ? "missed" : "missed later", name)
    score.everyWanted += wanted.size
    score.everyCaught += caught
    if (at === 0) Object.assign(score, { wanted: score.wanted + wanted.size, caught: score.caught + caught })
    for (const path of taken) write(path)
    git("add", "-Af")
  }
  rmSync(root, { recursive: true })
}
const share = (part: number, whole: number): string => `${(part / whole).toFixed(2)} (${part} of ${whole})`
console.log(`false alarms a plan: ${share(score.alarms, folders.length)}`)
console.log(`recall, first five files: ${share(score.caught, score.wanted)}`)
console.log(`recall, every file: ${share(score.everyCaught, score.everyWanted)}`)
console.log(`findings of the other rules: ${score.others}`)
