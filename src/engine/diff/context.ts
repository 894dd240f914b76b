import { numbered } from "../base/text/lines.ts"
import { joinParagraphs } from "../base/text/paragraphs.ts"
import { dataSection, tagged } from "../base/text/tagged.ts"
import { readConventions } from "../repo/conventions.ts"
import type { ChangedFile, Diff } from "../schema/diff.ts"
import { PART_BYTES } from "../schema/diff.ts"
import type { Document, ExcerptFocus } from "../schema/target.ts"
import { linesOf, tally } from "./lines.ts"
import { partsOf } from "./parts.ts"

const LIST_LIMITS = { files: 1000, omitted: 100, messageCharacters: 12_000 }

/** Scales a limit on the lists that accompany a diff to the part size, so they shrink for a small context window. */
function listLimit(what: keyof typeof LIST_LIMITS, { partBytes }: Diff): number {
  return Math.ceil((LIST_LIMITS[what] * partBytes) / PART_BYTES)
}

const HOW_TO_READ =
  "A line that is in the file now follows its number and a tab. Then comes + if the change adds it, - if the change " +
  "removes it, or a space. Neither the number nor that mark is part of the text."

/**
 * Builds the prompt blocks that all agents share. If the diff is split into parts, they hold only a list of its files,
 * and each agent gets its own part from `diffExcerpt`.
 */
export async function diffContext(folder: string, diff: Diff, hidden: readonly string[]): Promise<string[]> {
  const conventions = await readConventions(
    folder,
    diff.files.map(({ path }) => path),
    hidden,
  )
  const documents = (tag: string, all: readonly Document[], show: (text: string) => string): string[] =>
    all.map(({ path, text }) => tagged(tag, show(text), { path }))
  const background = [
    dataSection("The repository's conventions, to judge the change by.", documents("conventions", conventions, String)),
    dataSection(
      "The plan that the change is meant to carry out. Each line follows its number and a tab.",
      documents("plan", diff.plan, numbered),
    ),
    dataSection("The messages of the change's commits: claims to test, not proof.", description(diff)),
  ]
  const [whole = [], ...more] = partsOf(diff)
  const blocks =
    more.length > 0
      ? [[...background, outline(diff), leftOut(diff)]]
      : [background, [patch("The change under review.", whole), leftOut(diff)]]
  return blocks.map((block) => joinParagraphs(...block)).filter(Boolean)
}

/** Returns the part of a split diff that `focus` points to, or undefined if the diff is not split. */
export function diffExcerpt(diff: Diff, focus: ExcerptFocus): string | undefined {
  const parts = partsOf(diff)
  const holds = (files: readonly ChangedFile[]): boolean =>
    files.some(
      ({ path, hunks }) =>
        "path" in focus &&
        path === focus.path &&
        (focus.line === null || hunks.flatMap(linesOf).some(({ number }) => number === focus.line)),
    )
  const at = "part" in focus ? focus.part : parts.findIndex(holds)
  const files = parts.length > 1 ? parts[at] : undefined
  return files && patch(`Part ${at + 1} of ${parts.length} of the change under review.`, files)
}

function description(diff: Diff): string[] {
  const { messages } = diff
  const most = listLimit("messageCharacters", diff)
  const whole = messages.join("\n\n---\n\n")
  const text = whole.length <= most ? whole : messages.map((message) => message.split("\n", 1)[0]).join("\n")
  return text ? [tagged("commits", text.length <= most ? text : `${text.slice(0, most)}\n[There are more.]`)] : []
}

function patch(lead: string, files: readonly ChangedFile[]): string {
  const shown = files.map(({ path, status, from, note, hunks }) => {
    const texts = hunks.map((hunk) =>
      linesOf(hunk)
        .map(({ sign, number, text }) => `${sign === "-" ? "" : number}\t${sign}${text}`)
        .join("\n"),
    )
    return tagged("diff", texts.join("\n⋮\n"), { path, status, from, note })
  })
  return dataSection(`${lead} ${HOW_TO_READ}`, shown)
}

function listed(tag: string, lines: readonly string[], most: number): string[] {
  const more = lines.length > most ? [`[And ${lines.length - most} more.]`] : []
  return lines.length > 0 ? [tagged(tag, [...lines.slice(0, most), ...more].join("\n"))] : []
}

function outline(diff: Diff): string {
  const lines = diff.files.map((file) => {
    const { added, removed } = tally([file])
    return `${JSON.stringify(file.path)} ${file.status} +${added} -${removed}`
  })
  const lead =
    "The change under review is too large for one agent. These are its files; read_file shows their new text."
  return dataSection(lead, listed("changed_files", lines, listLimit("files", diff)))
}

function leftOut(diff: Diff): string {
  const lines = diff.omitted.map(({ path, why }) => `${JSON.stringify(path)} ${why}`)
  const lead = "These files changed too. They are not shown, and not under review."
  return dataSection(lead, listed("left_out", lines, listLimit("omitted", diff)))
}
