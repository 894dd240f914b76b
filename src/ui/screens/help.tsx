import type { ReactElement } from "react"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { type KeySection, keyLabel } from "../keys/binding.ts"
import { KEYMAP } from "../keys/keymap.ts"
import { useView } from "../state/store.ts"
import { screenOf } from "../state/view.ts"
import { MARKS } from "../text/decision.ts"
import { fit, hangingIndent, type Size, sections } from "../text/layout.ts"
import { accent, bold } from "../text/style.ts"

/** Lists all keys, starting with those that work on the screen underneath. */
export function HelpScreen(size: Size): ReactElement {
  const screen = screenOf({ ...useView(), overlay: null })
  const { width } = innerSize(size)
  const column = width >= 2 * 57 ? width >> 1 : width
  const { here = [], elsewhere = [] } = Object.groupBy(KEYMAP, ({ bindings }) =>
    bindings.some(({ screens }) => screens?.includes(screen) ?? true) ? "here" : "elsewhere",
  )
  const describe = ({ title, bindings }: KeySection): string[] => [
    bold(title),
    ...bindings.flatMap((binding) => hangingIndent(fit(` ${accent(keyLabel(binding))}`, 11), binding.help, column)),
  ]
  const marks = [bold("Marks"), ...MARKS.map(({ sign, meaning, style }) => fit(` ${style(sign)}`, 11) + meaning)]
  const left = sections(...here.map(describe))
  const right = sections(marks, ...elsewhere.map(describe))
  const length = Math.max(left.length, right.length)
  const sideBySide = Array.from({ length }, (_, at) => fit(left[at] ?? "", column) + (right[at] ?? ""))
  const lines = column === width ? sections(left, right) : sideBySide
  return <ScrollPanel {...size} focused region="overlay" moreKey="j" title="Keys" lines={lines} />
}
