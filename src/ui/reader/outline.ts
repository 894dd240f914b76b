import { basename, dirname } from "node:path"
import { oneLine } from "../../engine/base/text/printable.ts"
import { clamp, clip, clipStart, fit, type Size } from "../text/layout.ts"
import { accent, bold, dim, plain, selected } from "../text/style.ts"
import { changeTally, noteCount } from "./item-rows.ts"
import type { Section } from "./items.ts"
import type { Page } from "./page.ts"

/** Returns the index of the cursor's section, and of the first section that a panel of this height shows. */
export function outlineWindow({ sections, item }: Page, height: number): { current: number; top: number } {
  const current = item?.section ? sections.indexOf(item.section) : -1
  return { current, top: clamp(current - (height >> 1), 0, Math.max(0, sections.length - height)) }
}

/** Draws the visible part of the outline, with the number of open findings in each section. */
export function outlineRows(page: Page, { width, height }: Size): string[] {
  const { sections, state } = page
  const { current, top } = outlineWindow(page, height)
  return sections.slice(top, top + height).map((section, at) => {
    const about = [
      section.level === 0 && width > 22 && changeTally(section.file),
      noteCount(ownNotes(page, section, top + at)),
    ]
      .filter(Boolean)
      .join(" ")
    const room = width - (about ? Bun.stringWidth(about) + 1 : 0)
    const row = `${fit(titleOf(section, room), room)}${about && ` ${about}`}`
    if (top + at !== current) return row
    return state.focus === "outline"
      ? selected(row)
      : `${accent(bold(Bun.stripANSI(fit(titleOf(section, room), room))))}${about && ` ${about}`}`
  })
}

/** Returns the notes of a section that lie in none of the sections below it. */
function ownNotes({ sections }: Page, section: Section, index: number): Section["notes"] {
  const next = sections[index + 1]
  return next?.parent === section ? section.notes.filter(({ endLine }) => endLine < next.line) : section.notes
}

function titleOf(section: Section, width: number): string {
  const title = oneLine(section.title)
  if (section.level === 0) {
    const [folder, name] = [dirname(title), basename(title)]
    const room = width - Bun.stringWidth(name) - 1
    return (folder !== "." && room > 2 ? dim(`${clipStart(folder, room)}/`) : "") + clip(name, width)
  }
  let depth = 0
  for (let over = section.parent; over; over = over.parent) depth++
  return " ".repeat(depth) + (depth === 0 ? bold : plain)(title)
}
