import { homedir } from "node:os"
import { useInput, usePaste } from "ink"
import { type ReactElement, useState } from "react"
import { createStore, useStore } from "zustand"
import { oneLine } from "../engine/base/text/printable.ts"
import { keyHint } from "./components/footer.tsx"
import { ListPanel } from "./components/list-panel.tsx"
import { StyledLines } from "./components/panel.tsx"
import { fullscreen } from "./fullscreen.tsx"
import { decodeKeys } from "./keys/decode.ts"
import { latinKey } from "./keys/layouts.ts"
import { editLine, type InputLine, insert, lineText } from "./state/line-editor.ts"
import { age } from "./text/format.ts"
import { inputRows } from "./text/input.ts"
import { clamp, clipStart, fit, type Size } from "./text/layout.ts"
import { accent, dim } from "./text/style.ts"

interface PlanChoice {
  path: string
  title: string
  modified: number
}

interface Props extends Size {
  plans: PlanChoice[]
  root: string
  onPick(path: string | undefined): void
}

const STEPS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1, pgdn: 10, pgup: -10, G: 1e7, g: -1e7 }
const EMPTY: InputLine = { before: "", after: "" }

/** Lets the user choose a plan from a list. Returns its path, or undefined if the user leaves without choosing. */
export function pickPlan(plans: PlanChoice[], root: string): Promise<string | undefined> {
  return fullscreen<string | undefined>(
    (size, finish) => <Picker {...size} plans={plans} root={root} onPick={finish} />,
    undefined,
  )
}

function Picker({ plans, root, onPick, width, height }: Props): ReactElement {
  const [store] = useState(() =>
    createStore<{ cursor: number; filter: InputLine | null }>(() => ({ cursor: 0, filter: null })),
  )
  const shortPath = ({ path }: PlanChoice): string =>
    oneLine(path.replace(`${root}/`, "").replace(`${homedir()}/`, "~/"))
  const matching = (filter: InputLine | null): PlanChoice[] => {
    const words = lineText(filter ?? EMPTY)
      .toLowerCase()
      .split(" ")
    return plans.filter((plan) =>
      words.every((word) => `${plan.title} ${shortPath(plan)}`.toLowerCase().includes(word)),
    )
  }

  function press(typed: string): void {
    const { cursor, filter } = store.getState()
    const key = filter ? typed : latinKey(typed)
    const shown = matching(filter)
    const step = filter && key.length === 1 ? undefined : STEPS[key]
    if (key === "ctrl-c" || (!filter && (key === "q" || key === "esc"))) onPick(undefined)
    else if (key === "enter" && shown[cursor]) onPick(shown[cursor].path)
    else if (step) store.setState({ cursor: clamp(cursor + step, 0, shown.length - 1) })
    else if (filter) store.setState({ cursor: 0, filter: key === "esc" ? null : editLine(filter, key) })
    else if (key === "/") store.setState({ filter: EMPTY })
  }
  useInput((input, modifiers) => decodeKeys(input, modifiers).forEach(press))
  usePaste((text) => store.setState(({ filter }) => ({ cursor: 0, filter: insert(filter ?? EMPTY, text) })))

  const { cursor, filter } = useStore(store)
  const shown = matching(filter)
  const line = (plan: PlanChoice, room: number): string => {
    const half = (room - 12) >> 1
    return `${fit(oneLine(plan.title), half)} ${dim(`${fit(clipStart(shortPath(plan), half), half)} ${age(Date.now() - plan.modified).padStart(10)}`)}`
  }
  const hints = [keyHint("enter", "review"), keyHint("j k", "move"), keyHint("/", "filter"), keyHint("q", "quit")]
  return (
    <>
      <ListPanel
        focused
        width={width}
        height={height - 1}
        title={`Choose a plan ${Math.min(cursor + 1, shown.length)}/${shown.length}`}
        items={shown}
        cursor={cursor}
        line={line}
        onSelect={(at) => store.setState({ cursor: at })}
        empty={[dim("No plan matches.")]}
      />
      {filter ? (
        <StyledLines
          width={width}
          lines={inputRows({
            label: accent("Filter ›"),
            line: filter,
            placeholder: "a title or a path",
            width,
            maxRows: 1,
          })}
        />
      ) : (
        <StyledLines width={width} lines={[` ${hints.join("  ")}`]} />
      )}
    </>
  )
}
