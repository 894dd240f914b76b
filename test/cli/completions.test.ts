import { expect, test } from "bun:test"
import { mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { COMMAND_NAMES, flagsOf } from "../../src/cli/commands.ts"
import { ENTRY } from "../support/cli.ts"
import { openTerminal } from "../support/terminal.ts"
import { story } from "./story.ts"

const SHELLS = {
  bash: { flags: ["--norc"], load: 'eval "$(review-tui completions bash)"' },
  zsh: { flags: ["-f"], load: 'autoload compinit; compinit -u; eval "$(review-tui completions zsh)"' },
  fish: { flags: ["--no-config"], load: "set fish_autosuggestion_enabled 0; review-tui completions fish | source" },
}

for (const [shell, { flags, load }] of Object.entries(SHELLS)) {
  test.skipIf(!Bun.which(shell))(`Tab completes in ${shell}`, async () => {
    await using app = await story(
      {},
      { "my plan.md": "# Mine\n", "source.md": "# Source\n", "zone.md": "", "zoo/a": "" },
    )
    const { run } = await app.json(["plan.md"])
    app.repo.git("branch", "topic/retry")
    app.repo.git("branch", "topic/$(date)")
    const bin = join(app.repo.home, "bin")
    mkdirSync(bin)
    symlinkSync(ENTRY, join(bin, "review-tui"))
    const env = { ...app.repo.env, PATH: `${bin}:${app.repo.env.PATH}` }
    await using terminal = openTerminal([shell, ...flags], { cwd: app.repo.root, env })
    // fish asks the terminal what it can do, and waits for the answers.
    terminal.emulator.onData((answer) => terminal.child.terminal.write(answer))
    terminal.press(`${load}; echo 'lo''aded'`, "enter")
    await terminal.see("loaded")

    for (const [typed, completed] of [
      ["impl", "implement "],
      ["sou", "source.md "],
      ["check my", "check my\\ plan.md "],
      ["plan.md --max-r", "plan.md --max-rounds"],
      ["undo --k", "undo --keep-my-edits "],
      ["--repo diff undo --k", "--repo diff undo --keep-my-edits "],
      ["plan.md --depth li", "plan.md --depth light "],
      ["plan.md --depth=li", "plan.md --depth=light "],
      ["--backend ol", "--backend ollama "],
      ["runs --repo zo", "runs --repo zoo/"],
      ["diff --plan sou", "diff --plan source.md "],
      ["diff top", "diff topic/retry "],
      [`resume ${run.slice(0, -1)}`, `resume ${run} `],
      ["setup cl", "setup claude "],
      ["help impl", "help implement "],
      // Nothing is offered here, so the line stays as it was typed.
      ["runs --format sar", "runs --format sar"],
      ["runs --k", "runs --k"],
      ["runs sou", "runs sou"],
      ["plan.md impl", "plan.md impl"],
      ["--model sou", "--model sou"],
    ]) {
      terminal.press(`review-tui ${typed}`, "tab", "Z")
      await terminal.see(
        new RegExp(`review-tui ${RegExp.escape(completed)}${completed.endsWith("rounds") ? "[ =]" : ""}Z`),
      )
      terminal.press("\x15")
      await terminal.seeNo(/review-tui .*Z$/m)
    }
  })
}

test.each(Object.keys(SHELLS))("the script for %s names every command and flag", async (shell) => {
  await using app = await story()
  const { code, stdout } = await app.run(["completions", shell])
  expect(code).toBe(0)
  const flags = COMMAND_NAMES.flatMap(flagsOf).map((flag) => (shell === "fish" ? `-l ${flag}` : `--${flag}`))
  expect([...COMMAND_NAMES, ...flags].filter((word) => !stdout.includes(word))).toEqual([])
})

test.each([[[]], [["tcsh"]], [["constructor"]]])("completions %p lists the shells", async (operand) => {
  await using app = await story()
  const { code, stdout, stderr } = await app.run(["completions", ...operand])
  expect([code, stdout]).toEqual([2, ""])
  expect(stderr).toContain("bash, zsh, fish")
})
