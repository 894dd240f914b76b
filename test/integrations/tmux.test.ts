import { expect, test } from "bun:test"
import { join } from "node:path"
import { waitFor } from "../support/terminal.ts"
import { APPROVAL, agents, REVIEW } from "./agent.ts"

test.skipIf(!Bun.which("tmux"))("inside tmux, requests that need a person open one inbox", async () => {
  await using world = await agents({}, { "other.md": "# Rotate the logs\n\nWeekly.\n" })
  const socket = join(world.repo.home, "tmux")
  // The server knows nothing of where the agent keeps its state.
  const env = { ...world.repo.env, XDG_STATE_HOME: undefined }
  const tmux = (...args: string[]) =>
    Bun.spawnSync(["tmux", "-u", "-S", socket, "-f", "/dev/null", ...args], { env })
      .stdout.toString()
      .trim()
  const panes = () => tmux("list-panes", "-a").split("\n").length
  const pane = tmux("new-session", "-d", "-x", "200", "-y", "40", "-P", "-F", "#{pane_id}", "cat")
  try {
    const inside = { ...world.model.env, TMUX: `${socket},0,0`, TMUX_PANE: pane }
    const agent = await world.connect([], inside)
    expect((await agent.request(REVIEW)).status).toBe("passed")
    await (await world.connect(["--no-tmux", "--wait", "1"], inside)).request({ ...APPROVAL, plan_path: "other.md" })
    expect(panes()).toBe(1)

    const asked = [APPROVAL, { ...APPROVAL, plan_path: "other.md" }].map((input) => agent.request(input))
    for (const left of [3, 2, 1]) {
      const screen = () => tmux("capture-pane", "-p")
      await waitFor(() => screen().includes(`Inbox 1/${left}`) && screen().includes("y approve"), screen)
      tmux("send-keys", "y")
    }
    expect(await Promise.all(asked)).toMatchObject([{ accepted: true }, { accepted: true }])
    expect(panes()).toBe(2)
  } finally {
    tmux("kill-server")
  }
})
