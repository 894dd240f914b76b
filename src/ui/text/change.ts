import { count, oneLine } from "../../engine/base/text/printable.ts"
import { tally } from "../../engine/diff/lines.ts"
import { type TaskProgress, taskProgress } from "../../engine/diff/tasks.ts"
import type { Run } from "../../engine/schema/state.ts"
import { isReviewed, lastRound } from "../../engine/state/select.ts"
import { clipStart, hangingIndent } from "./layout.ts"
import { bad, bold, dim, good, type Style, warning } from "./style.ts"

const MAX_LISTED = 200

const TASK_STYLES: Record<TaskProgress["status"], Style> = {
  done: good,
  changed: warning,
  partial: warning,
  missing: bad,
  unreported: dim,
}

/** Describes a code review's change: the plan's tasks, the omitted files and the reviewed files. Empty for a plan. */
export function changeSections(run: Run, width: number): string[][] {
  const { diff } = run.current
  if (!diff) return []
  const round = lastRound(run)
  const tasks = (round && isReviewed(run, round) ? taskProgress(run) : []).flatMap(({ id, title, status, note }) =>
    hangingIndent(`  ${TASK_STYLES[status](status.padEnd(11))}`, `${id} ${title}${note && `: ${note}`}`, width),
  )
  const row = (path: string, about: string): string =>
    `  ${clipStart(oneLine(path), Math.max(8, width - Bun.stringWidth(about) - 3))} ${about}`
  function listed<Item>(title: string, items: readonly Item[], line: (item: Item) => string): string[] {
    const more = items.length > MAX_LISTED ? [dim(`  and ${items.length - MAX_LISTED} more`)] : []
    const heading = bold(`${title}: ${count(items.length, "file")}`)
    return items.length > 0 ? [heading, ...items.slice(0, MAX_LISTED).map(line), ...more] : []
  }
  return [
    tasks.length > 0 ? [bold("The plan's tasks"), ...tasks] : [],
    listed("Left out", diff.omitted, ({ path, why }) => row(path, warning(why))),
    listed("In the review", diff.files, (file) => row(file.path, tallyText(tally([file])))),
  ]
}

export function tallyText({ added, removed }: { added: number; removed: number }): string {
  return [added > 0 && good(`+${added}`), removed > 0 && bad(`-${removed}`)].filter(Boolean).join(" ")
}
