import { shellQuote } from "../base/shell-quote.ts"
import { sha256 } from "../base/text/hash.ts"
import { gitBytes, queryGit } from "../repo/git.ts"
import type { Workbench } from "../sandbox/workbench.ts"
import type { ChangedFile } from "../schema/diff.ts"
import { MAX_FILE_BYTES } from "./contents.ts"
import { type FileVersion, MODES } from "./entries.ts"

export const FILTERED_NOTE = "shown as its git filter stores it, which differs from the file on disk"
export const WHY_UNFILTERED = "its git filter cannot run in the sandbox; stage it to have it reviewed"
const TIME_LIMIT_MS = 30_000

/** What each filter made of each input. A change is read many times in a run, and a sandbox is slow to start. */
const results = new Map<string, Buffer | undefined>()

export function isFiltered({ note }: ChangedFile): boolean {
  return note.includes(FILTERED_NOTE)
}

/**
 * Turns working files into what git would store, since a clean filter may strip lines that must stay on this machine.
 * A filter is a command from the repository's configuration, so it runs only in the sandbox.
 */
export class CleanFilters implements AsyncDisposable {
  private workbench: Workbench | undefined

  constructor(private readonly root: string) {}

  /** Returns the bytes that git would store for a working file, or a string that says why it is left out. */
  async clean(version: FileVersion, bytes: Buffer, filter: string): Promise<Buffer | string> {
    if (version.blob || version.mode === MODES.link) return bytes
    const setting = (name: string): Promise<string | undefined> =>
      queryGit(this.root, ["config", `filter.${filter}.${name}`])
    const command = await setting("clean")
    if (!command && !(await setting("process"))) return bytes
    if (version.staged) return gitBytes(this.root, ["cat-file", "blob", version.staged])
    if (!command) return WHY_UNFILTERED
    const key = JSON.stringify([this.root, command, version.path, sha256(bytes)])
    if (!results.has(key)) results.set(key, await this.run(command, version.path))
    return results.get(key) ?? WHY_UNFILTERED
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.workbench?.[Symbol.asyncDispose]()
  }

  private async run(command: string, path: string): Promise<Buffer | undefined> {
    const [{ sandboxStatus }, { Workbench }] = await Promise.all([
      import("../sandbox/status.ts"),
      import("../sandbox/workbench.ts"),
    ])
    if (!(await sandboxStatus(this.root)).available) return undefined
    this.workbench ??= new Workbench({ root: this.root, hidden: [] }, { limits: { timeMs: TIME_LIMIT_MS } })
    const expanded = command.replace(/%[f%]/g, (mark) => (mark === "%f" ? shellQuote(path) : "%"))
    const script = `sh -c ${shellQuote(expanded)} < ${shellQuote(`./${path}`)} > "$TMPDIR/cleaned"`
    const { code } = await this.workbench.run(script, new AbortController().signal)
    return code === 0 ? this.workbench.readTemporary("cleaned", MAX_FILE_BYTES) : undefined
  }
}
