import { expect, test } from "bun:test"
import { homedir } from "node:os"
import { join } from "node:path"
import { PROJECT } from "./cli.ts"
import { makeRepo } from "./repo.ts"

test("a test sees none of the user's variables, and a home with only a git identity", async () => {
  expect(process.env.USERS_OWN).toBeUndefined()
  expect(homedir()).toContain("review-tui-home-")
  const settings = await Bun.$`git config --list`.cwd(homedir()).env(process.env).text()
  expect(settings).toBe("user.name=Test\nuser.email=test@example.com\ngc.auto=0\n")
})

test("the same holds for a user who has set variables and git settings", async () => {
  await using user = await makeRepo({ gitconfig: "[commit]\ngpgsign = true\n" }, { git: false })
  const env = { ...user.env, USERS_OWN: "1", GIT_CONFIG_GLOBAL: join(user.root, "gitconfig") }
  const command = [process.execPath, "test", import.meta.path, "--test-name-pattern", "sees none"]
  expect(await Bun.spawn(command, { cwd: PROJECT, env, stdout: "ignore", stderr: "pipe" }).stderr.text()).toMatch(
    /^ 1 pass$/m,
  )
})
