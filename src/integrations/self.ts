import { realpathSync } from "node:fs"

/** As in the entry's first line: the folder that it starts in must not set its environment or run code in it. */
const BUN_FLAGS = ["--no-env-file", "--config=/dev/null", "--tsconfig-override=/dev/null"]
/** As there too. Only a screen gains from it. */
export const PRODUCTION_REACT = ["-d", 'process.env.NODE_ENV:"production"']

/** The words that start this very program from any folder, whatever is on the PATH there. */
export function selfCommand(entry = Bun.main, moreFlags: readonly string[] = []): string[] {
  if (entry.startsWith("/$bunfs/")) return [stablePath(process.execPath, "review-tui")]
  return [stablePath(process.execPath, "bun"), ...BUN_FLAGS, ...moreFlags, entry]
}

/** A package manager's link outlives an upgrade, and the versioned file behind it does not. */
function stablePath(program: string, name: string): string {
  const link = Bun.which(name)
  const isStable = link?.startsWith("/") && !/^\/(private\/)?(tmp|var\/folders|run)\//.test(link)
  return link && isStable && realpathSync(link) === realpathSync(program) ? link : program
}
