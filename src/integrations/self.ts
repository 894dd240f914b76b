import { realpathSync } from "node:fs"

/** The flags of `main.ts`'s first line. They stop Bun from loading variables or code from the working folder. */
const BUN_FLAGS = ["--no-env-file", "--config=/dev/null", "--tsconfig-override=/dev/null"]
/** Selects React's production build, which only the TUI needs. */
export const PRODUCTION_REACT = ["-d", 'process.env.NODE_ENV:"production"']

/** The command that starts this same copy of review-tui from any folder, whatever the PATH is there. */
export function selfCommand(entry = Bun.main, moreFlags: readonly string[] = []): string[] {
  if (entry.startsWith("/$bunfs/")) return [stablePath(process.execPath, "review-tui")]
  return [stablePath(process.execPath, "bun"), ...BUN_FLAGS, ...moreFlags, entry]
}

/** Prefers a link on the PATH to the versioned file behind it, because the link survives an upgrade. */
function stablePath(program: string, name: string): string {
  const link = Bun.which(name)
  const isStable = link?.startsWith("/") && !/^\/(private\/)?(tmp|var\/folders|run)\//.test(link)
  return link && isStable && realpathSync(link) === realpathSync(program) ? link : program
}
