import type { Environment } from "../../engine/base/environment.ts"
import { findProgram } from "../../engine/repo/programs.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { INBOX, isProcessRunning } from "../conversation/process-locks.ts"
import { POLL_MS } from "../conversation/store.ts"
import { PRODUCTION_REACT, selfCommand } from "../self.ts"

const TIMEOUT_MS = 8000
/** The smallest pane that is split. The inbox needs 80 columns and 24 rows, and the agent keeps as many. */
const SPLIT_SIZE = { columns: 162, rows: 50 }
/**
 * The variables that locate the state and configuration. No credential is passed, since others can read a command line.
 */
const FOLDER_VARIABLES = ["HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"]
const WINDOW_NOTICE = "review-tui: a review waits for you in the window inbox"

/**
 * Opens the inbox beside the calling agent, if that runs inside tmux and no inbox is open.
 * A request that can do without a person opens it only while somebody is looking at the session,
 * and leaves the keyboard with the agent.
 */
export async function openInboxInTmux(
  home: string,
  env: Environment,
  { root, needsPerson }: { root: string; needsPerson: boolean },
): Promise<void> {
  const program = env.TMUX && findProgram("tmux", env, root)
  if (!program || isProcessRunning(home, INBOX)) return
  const pane = env.TMUX_PANE ? ["-t", env.TMUX_PANE] : []
  const format = "#{session_attached} #{pane_width} #{pane_height} #{window_id}"
  const [watchers, columns, rows, window] =
    (await tmux(program, env, "display-message", "-p", ...pane, format))?.split(" ") ?? []
  if (!window || (!needsPerson && watchers === "0")) return

  const opening = tryLock(home, "opening the inbox")
  try {
    if (opening && !isProcessRunning(home, INBOX)) {
      const split = Number(columns) >= SPLIT_SIZE.columns ? "-h" : Number(rows) >= SPLIT_SIZE.rows ? "-v" : undefined
      const command = split ? ["split-window", split, ...pane] : ["new-window", "-a", "-n", "inbox", "-t", window]
      if (!needsPerson) command.push("-d")
      const variables = FOLDER_VARIABLES.flatMap((name) => ["-e", `${name}=${env[name] ?? ""}`])
      const inbox = [...selfCommand(Bun.main, PRODUCTION_REACT), "inbox"]
      if ((await tmux(program, env, ...command, ...variables, "--", ...inbox)) === undefined) return
      if (!needsPerson && !split) await tmux(program, env, "display-message", ...pane, WINDOW_NOTICE)
    }
    const deadline = Date.now() + TIMEOUT_MS
    while (!isProcessRunning(home, INBOX) && Date.now() < deadline) await Bun.sleep(POLL_MS)
  } finally {
    opening?.release()
  }
}

/** Runs tmux and returns its output, or undefined if it fails. The request then goes on as it would outside tmux. */
async function tmux(program: string, env: Environment, ...args: string[]): Promise<string | undefined> {
  const child = Bun.spawn([program, ...args], { env, stdin: "ignore", stderr: "ignore", timeout: TIMEOUT_MS })
  const [code, output] = await Promise.all([child.exited, new Response(child.stdout).text()])
  return code === 0 ? output.trim() : undefined
}
