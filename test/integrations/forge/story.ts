import { join } from "node:path"
import { ENTRY, runCli, runJson } from "../../support/cli.ts"
import { finding, type Script, startModel, verdict } from "../../support/model-server.ts"
import { type Files, makeRepo } from "../../support/repo.ts"
import { openTerminal } from "../../support/terminal.ts"
import { startGitHub } from "./github-server.ts"

export const WAIT = "export const retries = 3\nexport const timeout = 0\nexport const unit = 'ms'\n"
export const ZERO = finding({
  title: "A zero timeout never expires",
  problem: "The client reads `0` as no deadline.",
  scenario: "A slow export hangs the worker.",
  path: "src/wait.ts",
  line: 2,
  quote: "timeout = 0",
})
export const ELSEWHERE = finding({ title: "The sender ignores the setting", path: "src/send.ts", quote: "fetch(url)" })

/** A clone on `main`, and a pull request that someone else pushed, with a scripted model and a loopback GitHub. */
export async function pullRequest(
  scripts: Record<string, Script> = {},
  change: Files = { "src/wait.ts": WAIT },
  base: Files = {},
) {
  const stack = new AsyncDisposableStack()
  const author = stack.use(await makeRepo({ "src/send.ts": "fetch(url)\n", ...base }))
  const repo = stack.use(await makeRepo({}, { git: false }))
  const model = stack.use(startModel({ verifier: () => verdict("confirmed"), ...scripts }))
  const github = stack.use(startGitHub())
  repo.git("clone", "--quiet", "--no-local", author.root, ".")
  author.git("switch", "--quiet", "--detach")

  function push(files: Files) {
    author.commit(files)
    author.git("update-ref", "refs/pull/7/head", "HEAD")
    const home = { full_name: "shop/exports", clone_url: join(author.root, ".git") }
    const side = (ref: string, name: string) => ({ ref, sha: author.git("rev-parse", name).trim(), repo: home })
    github.pull = {
      number: 7,
      state: "open",
      title: "Add a timeout",
      body: "Slow exports hang.",
      html_url: "https://example.com/7",
      user: { login: "author" },
      base: side("main", "main"),
      head: side("timeout", "HEAD"),
    }
    const names = author.git("diff", "--name-only", "main...HEAD").trim().split("\n")
    github.files = names.map((filename) => ({ filename, patch: author.git("diff", "main...HEAD", "--", filename) }))
  }
  push(change)

  const env = { ...repo.env, ...model.env, ...github.env }
  return {
    repo,
    author,
    model,
    github,
    env,
    push,
    run: (args: string[], more = {}) => runCli(repo, args, { env: { ...env, ...more } }),
    json: (args: string[], more = {}) => runJson(repo, args, { env: { ...env, ...more } }),
    open: (args: string[]) => openTerminal([ENTRY, ...args], { cwd: repo.root, env, size: [100, 40] }),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  }
}
