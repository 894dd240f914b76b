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

export interface Choice {
  value: string
  title: string
  detail: string
  /** When it was made or last changed, in milliseconds since the epoch. */
  time?: number
}

interface List {
  /** What is listed, such as "plan". */
  noun: string
  /** What choosing does, such as "review". */
  verb: string
  filterHint: string
  choices: Choice[]
}

const STEPS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1, pgdn: 10, pgup: -10, G: 1e7, g: -1e7 }
const EMPTY: InputLine = { before: "", after: "" }

/** Lets the user choose from a list. Returns the choice's value, or undefined if the user leaves without choosing. */
export function pick(list: List): Promise<string | undefined> {
  return fullscreen<string | undefined>((size, finish) => <Picker {...size} {...list} onPick={finish} />, undefined)
}

type Props = Size & List & { onPick(value: string | undefined): void }

function Picker({ noun, verb, filterHint, choices, onPick, width, height }: Props): ReactElement {
  const [store] = useState(() =>
    createStore<{ cursor: number; filter: InputLine | null }>(() => ({ cursor: 0, filter: null })),
  )
  const matching = (filter: InputLine | null): Choice[] => {
    const words = lineText(filter ?? EMPTY)
      .toLowerCase()
      .split(" ")
    return choices.filter(({ title, detail }) =>
      words.every((word) => `${title} ${detail}`.toLowerCase().includes(word)),
    )
  }

  function press(typed: string): void {
    const { cursor, filter } = store.getState()
    const key = filter ? typed : latinKey(typed)
    const shown = matching(filter)
    const step = filter && key.length === 1 ? undefined : STEPS[key]
    if (key === "ctrl-c" || (!filter && (key === "q" || key === "esc"))) onPick(undefined)
    else if (key === "enter" && shown[cursor]) onPick(shown[cursor].value)
    else if (step) store.setState({ cursor: clamp(cursor + step, 0, shown.length - 1) })
    else if (filter) store.setState({ cursor: 0, filter: key === "esc" ? null : editLine(filter, key) })
    else if (key === "/") store.setState({ filter: EMPTY })
  }
  useInput((input, modifiers) => decodeKeys(input, modifiers).forEach(press))
  usePaste((text) => store.setState(({ filter }) => ({ cursor: 0, filter: insert(filter ?? EMPTY, text) })))

  const { cursor, filter } = useStore(store)
  const shown = matching(filter)
  const line = ({ title, detail, time }: Choice, room: number): string => {
    const half = (room - 12) >> 1
    return `${fit(oneLine(title), half)} ${dim(`${fit(clipStart(oneLine(detail), half), half)} ${(time ? age(Date.now() - time) : "").padStart(10)}`)}`
  }
  const hints = [keyHint("enter", verb), keyHint("j k", "move"), keyHint("/", "filter"), keyHint("q", "quit")]
  return (
    <>
      <ListPanel
        focused
        width={width}
        height={height - 1}
        title={`Choose a ${noun} ${Math.min(cursor + 1, shown.length)}/${shown.length}`}
        items={shown}
        cursor={cursor}
        line={line}
        onSelect={(at) => store.setState({ cursor: at })}
        empty={[dim(`No ${noun} matches.`)]}
      />
      {filter ? (
        <StyledLines
          width={width}
          lines={inputRows({
            label: accent("Filter ›"),
            line: filter,
            placeholder: filterHint,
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
