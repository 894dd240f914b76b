import { expect, test } from "bun:test"
import { chmodSync, existsSync } from "node:fs"
import { join } from "node:path"
import { openTerminal, waitFor } from "../support/terminal.ts"
import { APPROVAL, agents, REVIEW } from "./agent.ts"

test("neither tmux nor git is taken from the repository", async () => {
  const spy = '#!/bin/sh\necho "$0" >> "$HOME/ran"\n'
  await using world = await agents({}, { "bin/tmux": spy, "bin/git": spy })
  const { root, home, env } = world.repo
  world.repo.write({ "src/backup.ts": "export const kept = 2\n" })
  for (const name of ["tmux", "git"]) chmodSync(join(root, "bin", name), 0o755)
  const inside = { ...world.model.env, PATH: `${root}/bin:${env.PATH}`, TMUX: `${home}/no-server,0,0` }
  const agent = await world.connect([], inside)
  expect((await agent.request(REVIEW)).status).toBe("passed")
  expect((await agent.request({ type: "code_review", auto_dispatch: true })).status).toBe("passed")
  expect(existsSync(join(home, "ran"))).toBe(false)
})

test.skipIf(!Bun.which("tmux"))("a review that needs nobody yet leaves the keyboard with the agent", async () => {
  await using world = await agents()
  const socket = join(world.repo.home, "tmux")
  const command = ["tmux", "-u", "-S", socket, "-f", "/dev/null"]
  const { env, root: cwd } = world.repo
  const tmux = (...args: string[]) =>
    Bun.spawnSync([...command, ...args], { env })
      .stdout.toString()
      .trim()
  const pane = tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "cat")
  try {
    await using _client = openTerminal([...command, "attach"], { cwd, env })
    await waitFor(() => tmux("list-clients") !== "")
    const agent = await world.connect([], { ...world.model.env, TMUX: `${socket},0,0`, TMUX_PANE: pane })
    expect((await agent.request(REVIEW)).status).toBe("passed")
    expect(tmux("list-panes", "-a").split("\n")).toHaveLength(2)
    expect(tmux("display-message", "-p", "#{pane_id}")).toBe(pane)
  } finally {
    tmux("kill-server")
  }
})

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
