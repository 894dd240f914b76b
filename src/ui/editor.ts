import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { isatty } from "node:tty"
import { messageOf } from "../engine/base/errors.ts"
import type { Session } from "../engine/schema/session.ts"
import { type InputLine, insert, lineText } from "./state/line-editor.ts"
import { selectedRow } from "./state/rows.ts"
import { screenOf, type View } from "./state/view.ts"
import { locateReport } from "./text/source.ts"

export interface EditorLocation {
  file: string
  line: number
}

/** Returns where to open the editor: at the selected finding, or else at the top of the target. */
export function locationToEdit(session: Session, view: View): EditorLocation {
  const report = screenOf(view) === "triage" ? selectedRow(view)?.lead : undefined
  const place = report && locateReport(session, report)
  // A model chose this path, so it is opened only if it is a file that the review may read.
  if (report && place?.text !== undefined) return { file: resolve(view.run.root, report.path), line: place.line ?? 1 }
  return { file: resolve(view.run.root, view.run.current.documents[0]?.path ?? "."), line: 1 }
}

export function editorArguments(command: string, { file, line }: EditorLocation): string[] {
  const [, quoted, bare] = /^\s*(?:["']([^"']+)["']|(\S+))/.exec(command) ?? []
  const name = basename(quoted ?? bare ?? "")
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(name)) return ["--goto", `${file}:${line}`]
  return /^(subl|zed|hx|helix)$/.test(name) ? [`${file}:${line}`] : [`+${line}`, file]
}

/** Runs the user's editor and waits for it. Returns an error message if it failed. */
export async function runEditor(location: EditorLocation): Promise<string | undefined> {
  const command = process.env.VISUAL || process.env.EDITOR || "vi"
  const script = `${command} "$@"${isatty(0) ? "" : " </dev/tty"}`
  const exitCode = await Bun.spawn(["/bin/sh", "-c", script, "sh", ...editorArguments(command, location)], {
    stdio: ["inherit", "inherit", "inherit"],
  }).exited
  if (exitCode === 127) return `The editor "${command}" was not found. Set VISUAL or EDITOR.`
  return exitCode === 0 ? undefined : `The editor "${command}" ended with an error.`
}

/**
 * Lets the user change a text in their editor. If the editor fails, as Vim's `:cq` makes it do, the text stays as it
 * was and `notice` says so. `name` is the temporary file's name, from which the editor learns the language.
 */
export async function editText(line: InputLine, name = "text.md"): Promise<{ line: InputLine; notice: string | null }> {
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), "review-tui-"))
    const file = join(folder, basename(name))
    writeFileSync(file, lineText(line))
    const notice = await runEditor({ file, line: line.before.split("\n").length })
    if (notice) return { line, notice }
    const text = readFileSync(file, "utf8").replace(/\r?\n$/, "")
    return { line: insert({ before: "", after: "" }, text), notice: null }
  } catch (error) {
    return { line, notice: `The text could not be edited: ${messageOf(error)}` }
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}
