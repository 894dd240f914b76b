import type { ReactElement } from "react"
import type { Question } from "../../engine/schema/answer.ts"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { fit, hangingIndent, paragraph, type Size } from "../text/layout.ts"
import { accent, bold, dim, selected } from "../text/style.ts"

export function QuestionScreen({ questions, ...size }: Size & { questions: Question[] }): ReactElement {
  const { choice, run } = useView()
  const room = innerSize(size)
  const width = Math.min(room.width, 100)
  const { question = "", options = [] } = questions[0] ?? {}
  const asked = ["", ...paragraph(question, width, bold), ""]
  const answers = options.map((option, at) => {
    const rows = hangingIndent(`${at === choice ? "▸" : " "} ${accent(String(at + 1))}  `, option, width)
    return at === choice ? rows.map((row) => selected(fit(row, width))) : rows
  })
  const closing = paragraph(
    `The choice is yours, not the ${run.authoring?.role ?? "fixer"}'s.${run.target.kind === "plan" ? " Your answer is recorded under Decisions." : ""}`,
    width,
    dim,
  )
  const chosenEnd = asked.length + answers.slice(0, choice + 1).flat().length
  return (
    <ScrollPanel
      {...size}
      focused
      region="page"
      moreKey="J"
      title="A question for you"
      aside={questions.length > 1 ? dim(`${questions.length - 1} more after this`) : ""}
      start={choice === 0 ? 0 : chosenEnd - room.height}
      lines={[...asked, ...answers.flat(), "", ...closing]}
    />
  )
}
