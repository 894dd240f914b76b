import type { Environment } from "../engine/base/environment.ts"

/** The clipboard programs that suit this session, the best first. Over SSH only tmux can reach the user's clipboard. */
function clipboardCommands(env: Environment): string[][] {
  const isLocal = !env.SSH_CONNECTION
  return [
    isLocal && process.platform === "darwin" && ["pbcopy"],
    isLocal && env.WAYLAND_DISPLAY && ["wl-copy"],
    isLocal && env.DISPLAY && ["xclip", "-selection", "clipboard"],
    isLocal && env.DISPLAY && ["xsel", "--clipboard", "--input"],
    env.TMUX && ["tmux", "load-buffer", "-w", "-"],
  ].filter((command) => Array.isArray(command))
}

/**
 * Copies text to the clipboard. It asks the terminal to (OSC 52), which works over SSH. Some terminals ignore that, so
 * it also uses a clipboard program if there is one.
 */
export function copyText(text: string, terminal: { write(text: string): unknown }): void {
  terminal.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`)
  const command = clipboardCommands(process.env).find(([program = ""]) => Bun.which(program))
  if (command) Bun.spawn(command, { stdin: new Blob([text]), stdout: "ignore", stderr: "ignore" }).unref()
}
