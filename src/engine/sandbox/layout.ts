import type { Toolchains } from "./toolchains.ts"

/** The folders of one workbench, from which a sandbox builds what a command sees. All paths are real and absolute. */
export interface Layout {
  /** The workbench's own folder. It holds `tree`, `home`, `tmp` and `git`, which commands may write. */
  scratch: string
  /** The repository that `tree` is an overlay on. Undefined where `tree` is a whole copy. */
  overlayOn: string | undefined
  /** The user's own checkout. On Linux the copy appears at this path, so absolute paths in installed packages work. */
  checkout: string
  /** Folders of installed packages that are lent from the checkout, as paths from its root. */
  lent: string[]
  /** The read-only store of git objects. Undefined until the history is ready, and where there is none. */
  history: string | undefined
  /** The user's real home folder. */
  home: string
  toolchains: Toolchains
  /** Paths that stay unreadable even where they lie inside a toolchain. */
  hidden: string[]
}

/** The variables that a command gets. Nothing else is inherited. */
export function environmentOf({ toolchains }: Layout, home: string, tmp: string): Record<string, string> {
  const LANG = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"
  return { ...toolchains.env, HOME: home, TMPDIR: tmp, LANG, TERM: "dumb", NO_COLOR: "1", CI: "true" }
}
