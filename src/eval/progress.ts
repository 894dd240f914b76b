import { dollars } from "../engine/base/money.ts"
import { oneLine } from "../engine/base/text/printable.ts"
import { note } from "../report/output.ts"
import { duration } from "../report/wording.ts"
import type { Trial } from "./estimate.ts"
import type { ArmResult, Progress } from "./evaluate.ts"
import { reportedResult } from "./report.ts"
import type { SpendLimit } from "./spend-limit.ts"
import { ARM_NAMES, describeResult } from "./wording.ts"

const TICK_MS = 1000
const CLEAR_LINE = "\r\x1b[K"

/** Prints a message on standard error, wrapped between words so that the terminal does not break one. */
export function printStatus(message: string): void {
  const { isTTY, columns } = process.stderr
  note(isTTY && columns ? Bun.wrapAnsi(oneLine(message), columns) : oneLine(message))
}

const nameOf = ({ one, arm }: Trial): string => `${one.name} · ${ARM_NAMES[arm].toLowerCase()}`

function summaryOf({ one, arm }: Trial, result: ArmResult): string {
  if (result.status !== "finished") return `${result.status} · ${result.failure.message}`
  const score = (one.answers.defect.length > 0 ? "caught " : "") + describeResult(reportedResult(one, arm, result))
  const cost = result.usage.costUsd === null ? [] : [dollars(result.usage.costUsd)]
  return [score, duration(result.elapsedMs), ...cost].join(" · ")
}

/** Prints a line on standard error for each review. With `isLive`, a status line below shows the time and spending. */
export function showProgress(total: number, spendLimit: SpendLimit, isLive: boolean): Progress & Disposable {
  const started = performance.now()
  const running = new Set<Trial>()
  let ended = 0
  const draw = (): void => {
    if (!isLive) return
    const spent = spendLimit.isPriced ? ` · ${dollars(spendLimit.spentUsd)} spent` : ""
    const names = [...running].map(({ one }) => one.name).join(", ")
    const line = oneLine(`${ended} of ${total} · ${duration(performance.now() - started)}${spent} · ${names}`)
    const [fitting] = Bun.wrapAnsi(line, Math.max(1, (process.stderr.columns || 80) - 1), { hard: true }).split("\n")
    process.stderr.write(CLEAR_LINE + fitting)
  }
  const say = (line: string): void => {
    if (isLive) process.stderr.write(CLEAR_LINE)
    printStatus(line)
    draw()
  }
  const timer = setInterval(draw, TICK_MS)
  return {
    began(trial) {
      running.add(trial)
      if (isLive) draw()
      else say(`${nameOf(trial)}: started`)
    },
    notice: (trial, line) => say(`${nameOf(trial)}: ${line}`),
    ended(trial, result) {
      running.delete(trial)
      say(`[${++ended}/${total}] ${nameOf(trial)}: ${summaryOf(trial, result)}`)
    },
    [Symbol.dispose]() {
      clearInterval(timer)
      if (isLive) process.stderr.write(CLEAR_LINE)
    },
  }
}
