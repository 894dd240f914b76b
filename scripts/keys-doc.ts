// Writes docs/keys.md from the keymap.

import { join } from "node:path"
import { INBOX_KEYS } from "../src/ui/inbox/keys.ts"
import { keyLabel } from "../src/ui/keys/binding.ts"
import { KEYMAP } from "../src/ui/keys/keymap.ts"
import { READER_KEYS } from "../src/ui/reader/keys/keymap.ts"
import { MARKS } from "../src/ui/text/decision.ts"

export const KEYS_DOC = join(import.meta.dir, "../docs/keys.md")

function table(title: string, heads: string, rows: string[][]): string {
  const code = (keys = "") => keys.replace(/\S+/g, "`$&`")
  const lines = rows.map(([keys, meaning]) => `| ${code(keys)} | ${meaning} |`)
  return [`## ${title}`, "", `| ${heads} |`, "|---|---|", ...lines].join("\n")
}

export function keysDoc(): string {
  const keys = KEYMAP.map(({ title, bindings }) =>
    table(
      title,
      "Key | Does",
      bindings.map((binding) => [keyLabel(binding), binding.help]),
    ),
  )
  return `# Keys

The footer names the keys that matter now, and \`?\` lists them all. A dimmed key says why it is off when you press it.
The screen needs 80×24 or more, uses your terminal's palette, honours \`NO_COLOR\`, and rings the bell when it needs you.

${keys.join("\n\n")}

${table(
  "The reader",
  "Key | Does",
  READER_KEYS.map(({ keys, shown = keys.join(" "), help }) => [shown, help]),
)}

${table(
  "A request in the inbox",
  "Key | Does",
  INBOX_KEYS.map(({ keys, help }) => [keys.join(" "), help]),
)}

## Typing

Every text field takes several lines, and keeps the lines of a paste. \`enter\` ends it and \`esc\` cancels it.

| Key | Does |
|---|---|
| \`ctrl-j\` \`alt-enter\` | Start a new line |
| \`ctrl-g\` | Write the text in your editor |
| \`↑\` \`↓\` | Move by a line |
| \`←\` \`→\`, \`alt-b\` \`alt-f\` | Move by a character, by a word |
| \`ctrl-a\` \`ctrl-e\` | Go to the start of the line, its end |
| \`ctrl-w\` \`ctrl-u\` \`ctrl-k\` | Erase a word, to the start, to the end |
| \`tab\` | Change the severity of a comment or of your own finding; begin a finding with \`12: \` to place it at line 12, or with \`src/a.ts:12: \` to name the file too |

## Deciding quickly

Once the reviewers have finished, blocking findings come first and the cursor is on the first undecided one. Each
decision moves the cursor to the next, and no row moves. A bold decision is yours. Straight after a decision, \`n\`
takes a note on that finding, or the reason for its rejection, which reports show. These keys do nothing while the plan's
pane or an agent's has the focus.

The basis column says how a finding is known: \`ran\` (a command showed it), \`read\`, or \`recalled\` (it rests on a
fact that no one has checked).

\`w\` asks an agent that can read the repository, and its answer appears below the finding. It counts towards the spend
limit, decides nothing, and reaches no other agent unless you make it a note with \`W\`.

A finding counts as fixed only if all of its edits are applied. If you untick one, the finding stays accepted.

## Limits of the reader

- Search ignores case and includes folded text, but finds only matches within one line.
- The outline stays beside the text from 116 columns, and the finding at the cursor does from 176.
- A paragraph is wrapped again to fit the screen, so two of its lines can share a row. A line that is selected or has a
  note always stands alone.
- A file of more than 100,000 characters is not highlighted, and a line of code is cut after 2,000.
- A comparison with more than 2,000 changed lines shows the whole file as replaced.

## Mouse, clipboard and keyboard layouts

A click selects a row, and the wheel scrolls the pane under the pointer. To select text, drag with shift (option in
iTerm2, fn in Terminal), or press \`M\` first. \`y\` copies through the terminal (OSC 52), and also through \`pbcopy\`,
\`wl-copy\`, \`xclip\`, \`xsel\` or tmux where one applies.

Keys work on the Russian, Ukrainian and Greek layouts by their place on the keyboard. On another non-Latin layout the
footer asks you to switch. \`ctrl-z\` suspends the program, and \`fg\` brings it back.

## Editor

\`e\` runs \`$VISUAL\`, else \`$EDITOR\`, else \`vi\`, through the shell, so the command may have arguments. An editor with
its own window must wait for the file to close, as in \`code --wait\`.

${table(
  "Marks in the table",
  "Mark | Meaning",
  MARKS.map(({ sign, meaning }) => [sign, meaning]),
)}

\`bun scripts/keys-doc.ts\` writes this page from the keymaps in \`src/ui/keys/\` and \`src/ui/inbox/\`.
`
}

if (import.meta.main) await Bun.write(KEYS_DOC, keysDoc())
