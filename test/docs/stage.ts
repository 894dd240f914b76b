// Sets up what each page of the manual assumes, and runs the commands of its `console` blocks.
import { mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { exampleRepo, exampleScripts, OWNER_CHECK, WRONG_OWNER_CHECK } from "../../scripts/example-review.ts"
import { startGitHub } from "../integrations/forge/github-server.ts"
import { ENTRY } from "../support/cli.ts"
import { startModel } from "../support/model-server.ts"
import type { Repo } from "../support/repo.ts"

/** Commits a faulty change on a new branch. */
function branch(repo: Repo) {
  repo.git("switch", "--quiet", "--create", "tidy-cancel")
  repo.commit({ "src/routes.ts": repo.read("src/routes.ts").replace(OWNER_CHECK, WRONG_OWNER_CHECK) }, "Tidy cancel")
}

/** Offers the current branch as pull request 7. */
function openPullRequest(repo: Repo, github: ReturnType<typeof startGitHub>) {
  repo.git("update-ref", "refs/pull/7/head", "HEAD")
  const home = { full_name: "shop/exports", clone_url: join(repo.root, ".git") }
  const side = (ref: string) => ({ ref, sha: repo.git("rev-parse", ref).trim(), repo: home })
  github.pull = {
    number: 7,
    state: "open",
    title: "Tidy cancel",
    body: "",
    html_url: "https://example.com/7",
    user: { login: "author" },
    base: side("main"),
    head: side("tidy-cancel"),
  }
  github.files = [{ filename: "src/routes.ts", patch: repo.git("diff", "main...HEAD") }]
}

/** A copy of the example with `review-tui` on its `PATH`, a scripted model and a loopback GitHub. */
export async function stageFor(page: string) {
  const stack = new AsyncDisposableStack()
  const repo = stack.use(await exampleRepo())
  const model = stack.use(startModel(exampleScripts()))
  const github = stack.use(startGitHub())
  if (/code-review|pull-requests/.test(page)) branch(repo)
  if (/pull-requests/.test(page)) openPullRequest(repo, github)

  const bin = join(repo.home, "bin")
  mkdirSync(bin)
  symlinkSync(ENTRY, join(bin, "review-tui"))
  const env = { ...repo.env, ...model.env, ...github.env, PATH: `${bin}:${repo.env.PATH}`, COLUMNS: "100" }

  return {
    /** Resolves to the command's standard output and standard error. */
    async run(command: string) {
      const child = Bun.spawn(["sh", "-c", command], { cwd: repo.root, env, stdout: "pipe", stderr: "pipe" })
      const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited])
      return { stdout: stdout.replaceAll(repo.home, "~"), stderr }
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  }
}
