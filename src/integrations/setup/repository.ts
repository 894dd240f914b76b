import { lstatSync } from "node:fs"
import { dirname, join } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { historyFolder } from "../../engine/repo/root.ts"
import type { SettingsFile } from "./settings-file.ts"

/**
 * Returns the edit of a settings file inside a repository. When our entry is added, the file is also added to git's
 * local ignore list, since it then holds this machine's paths.
 */
export function inRepository(root: string, { path, edit }: SettingsFile, isAdded: boolean): SettingsFile[] {
  const file = join(root, path)
  // The repository is not trusted, and a link in it could make us change any file of the user's.
  const link = [dirname(file), file].find((part) => lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
  if (link) throw new UserError(`${link} is a symbolic link, so it was left alone. Remove it, or leave out --repo.`)
  const history = isAdded ? historyFolder(root) : undefined
  const ignoreList = history && {
    path: join(history, "info/exclude"),
    edit: (text: string) => withLine(text, `/${path}`),
  }
  return [{ path: file, edit }, ...(ignoreList ? [ignoreList] : [])]
}

function withLine(text: string, line: string): string {
  if (text.split(/\r?\n/).includes(line)) return text
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`
}
