import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync } from "node:fs"
import { dirname } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { codeOf, messageOf, UserError } from "../../engine/base/errors.ts"
import { writeAtomically } from "../../engine/repo/atomic.ts"

/** What `setup` is asked to do. */
export interface SetupRequest {
  env: Environment
  /** The command that starts review-tui, or undefined to remove our entries. */
  command: string[] | undefined
  /** The one repository in which the entries apply, or undefined for all. */
  root: string | undefined
  /** The variables in which review-tui's configuration expects keys. */
  keyVariables: string[]
}

/** A settings file of Claude Code or Codex, and how to change it. A missing file reads as empty. */
export interface SettingsFile {
  path: string
  /** Returns the changed text, or throws if the text cannot be changed safely. */
  edit(text: string): string
}

export interface SettingsChange {
  path: string
  before: string
  after: string
}

export function plannedChange({ path, edit }: SettingsFile): SettingsChange {
  try {
    const before = textOf(path)
    const mark = before.startsWith("\ufeff") ? "\ufeff" : ""
    return { path, before, after: mark + edit(before.slice(mark.length)) }
  } catch (error) {
    throw new UserError(`${path} cannot be changed: ${messageOf(error)}. It was left as it is; mend it, and try again.`)
  }
}

/**
 * Writes the change. It is computed again, since the tool may have written its file while the user read the preview.
 */
export function applyChange(file: SettingsFile): void {
  const { path, before, after } = plannedChange(file)
  if (after === before) return
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // Write through a symbolic link, since settings are often a link into a repository of dotfiles.
    writeAtomically(existsSync(path) ? realpathSync(path) : path, Buffer.from(after), 0o600)
  } catch (error) {
    throw new UserError(`${path} cannot be written (${messageOf(error)}). Make it writable, and try again.`)
  }
}

function textOf(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error("it is a link that leads nowhere")
    return ""
  }
}
export const SERVER_NAME = "review-tui"

/** The command and arguments that start the MCP server. Flags that the user added to an earlier entry are kept. */
export function serverArguments(
  [command = "", ...words]: string[],
  earlier: unknown,
): { command: string; args: string[] } {
  const before = Array.isArray(earlier) ? earlier.map(String) : []
  const ownFlags = before.includes("mcp") ? before.slice(before.indexOf("mcp") + 1) : []
  return { command, args: [...words, "mcp", ...ownFlags] }
}
