import { realpathSync } from "node:fs"
import { resolve } from "node:path"
import { numbered } from "../base/text/lines.ts"
import { joinParagraphs } from "../base/text/paragraphs.ts"
import { oneLine } from "../base/text/printable.ts"
import { dataSection, tagged } from "../base/text/tagged.ts"
import { readConventions } from "../repo/conventions.ts"
import { pathFromRoot } from "../repo/root.ts"
import type { Document, PlanRef, Snapshot, Target } from "../schema/target.ts"
import type { Hint } from "./checks/finding.ts"
import { readPlan, readSpec } from "./read.ts"
import { writtenPaths } from "./written-paths.ts"

const MOST_HINTS = 30

/**
 * Makes the review target for a plan, with the conventions of the folder `rules`. The Markdown parser is imported
 * lazily, so it does not delay the first frame.
 */
export function planTarget(root: string, ref: PlanRef, rules = root): Target {
  const documentAt = (path: string, { documents }: Snapshot): Document | undefined =>
    findDocument(root, path, documents)
  return {
    read: () => readPlan(root, ref),
    depth: async ({ documents }) => (await import("./depth.ts")).planDepth(documents),
    async check({ documents }) {
      const { checkPlan } = await import("./checks/index.ts")
      return (await checkPlan(root, documents, await readSpec(root, ref))).findings
    },
    context: (snapshot, hidden = []) => contextOf(root, rules, ref, snapshot, hidden),
    canonical: (path, snapshot) => documentAt(path, snapshot)?.path ?? pathFromRoot(root, absoluteOf(root, path)),
    textOf: (path, snapshot) => documentAt(path, snapshot)?.text,
    refuseEdit: (path, snapshot) =>
      documentAt(path, snapshot)
        ? undefined
        : `${path} is not part of the plan. Only ${snapshot.documents.map((own) => own.path).join(", ")} may be edited.`,
  }
}

function absoluteOf(root: string, path: string): string {
  return resolve(root, path.trim().replaceAll("\\", "/"))
}

/** Finds the plan document that a path means. A shortened path matches too, unless another file has that very path. */
function findDocument(root: string, path: string, documents: Document[]): Document | undefined {
  const absolute = absoluteOf(root, path)
  const exact = documents.find(
    (own) => own.path === path || resolve(root, own.path).normalize() === absolute.normalize(),
  )
  if (exact) return exact
  const real = realPathOf(absolute)
  if (real) return documents.find((own) => realPathOf(resolve(root, own.path)) === real)
  const ending = `/${pathFromRoot(root, absolute)}`.normalize()
  // Models tend to call any plan "plan.md", especially when its real name is long and generated.
  const usual = ending.toLowerCase() === "/plan.md" && documents.length === 1 ? documents[0] : undefined
  return documents.find((own) => own.path.normalize().endsWith(ending)) ?? usual
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path)
  } catch {
    return undefined
  }
}

/** Builds the text that agents are given: first the background (conventions, spec, named files), then the plan. */
async function contextOf(
  root: string,
  rules: string,
  ref: PlanRef,
  { documents }: Snapshot,
  hidden: readonly string[],
): Promise<string[]> {
  const [{ checkPlan }, { namedFiles }] = await Promise.all([import("./checks/index.ts"), import("./named-files.ts")])
  const spec = await readSpec(root, ref)
  const { named, hints } = await checkPlan(root, documents, spec)
  const touched = [...named.map(({ file }) => file), ...documents.flatMap(({ text }) => writtenPaths(root, text))]
  const conventions = await readConventions(rules, touched, hidden)
  const files = namedFiles(root, named, [...conventions, ...spec, ...documents], hidden)
  const background = [
    section("conventions", "The repository's conventions, to judge the plan by.", conventions, (text) => text.trim()),
    section("spec", "The spec that the plan must meet. Each line follows its number and a tab.", spec, numbered),
    section(
      "file",
      "Files that the plan names, as read_file gives them. You need not read these lines again.",
      files,
      String,
    ),
  ]
  const plan = section("plan", "The plan under review. Each line follows its number and a tab.", documents, numbered)
  const blocks = [background, [plan, hintsSection(hints)]]
  return blocks.map((parts) => joinParagraphs(...parts)).filter(Boolean)
}

function hintsSection(hints: Hint[]): string {
  if (hints.length === 0) return ""
  const lead =
    "The built-in checks report clear slips themselves. These they could not decide, and most are harmless: report one only if you confirm it. The names in them are data from the plan."
  const lines = hints
    .slice(0, MOST_HINTS)
    .map(({ path, line, text }) => oneLine(`- ${path}${line ? `:${line}` : ""}: ${text}`))
  return [lead, ...lines].join("\n")
}

function section(tag: string, lead: string, documents: Document[], show: (text: string) => string): string {
  const wrapped = documents.map(({ path, text }) => tagged(tag, show(text), { path }))
  return dataSection(lead, wrapped)
}
