import { expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { resolveInside } from "../../../src/engine/repo/access.ts"
import { isSecret } from "../../../src/engine/repo/secrets.ts"
import { makeRepo } from "../../support/repo.ts"

test("a path inside is accepted however it is spelled, and whether or not it exists", async () => {
  await using repo = await makeRepo({ "src/a.ts": "", "credentials/store.ts": "" }, { git: false })
  symlinkSync("src", join(repo.root, "link"))
  symlinkSync("repo", join(repo.home, "alias"))
  const spellings = [
    "./src/a.ts",
    "src\\a.ts",
    "link/a.ts",
    join(repo.root, "src/a.ts"),
    join(repo.home, "alias/src/a.ts"),
  ]
  for (const path of spellings) {
    expect(resolveInside(repo.root, path)).toEqual({
      ok: true,
      absolute: join(repo.root, "src/a.ts"),
      relative: "src/a.ts",
    })
  }
  for (const path of ["new/folder/b.ts", "..dots", ".github/ci.yml", "credentials", "reviews-old"]) {
    expect(resolveInside(repo.root, path, [join(repo.root, "reviews")])).toMatchObject({ ok: true, relative: path })
  }
})

test.each([
  ["../repo-two/a", "outside"],
  ["..\\a", "outside"],
  ["up/new.txt", "outside"],
  ["dangling", "outside"],
  ["loop", "not a usable path"],
  ["nul\0", "not a usable path"],
  ["sub/.GIT/hooks/pre-commit", "git's own"],
  ["alias", "secrets"],
  ["reviews/new.md", "not part of this review"],
])("%j is refused: %s", async (path, why) => {
  await using repo = await makeRepo({ ".env": "" }, { git: false })
  for (const [link, target] of Object.entries({ up: "..", dangling: "../absent", loop: "loop", alias: ".env" })) {
    symlinkSync(target, join(repo.root, link))
  }
  const hidden = [join(repo.root, "reviews")]
  expect(resolveInside(repo.root, path, hidden)).toEqual({ ok: false, why: expect.stringContaining(why) })
})

test("secrets are told from their templates, and from code about them", () => {
  const secrets =
    ".env app/.ENV.local prod.env .envrc id_rsa a/tls.key .npmrc .aws/config credentials.json secrets.yaml"
  const others = ".env.example .env.local.sample src/env.ts .env.d.ts id_rsa.pub secrets.ts credentials.md keys.json"
  expect(secrets.split(" ").filter((path) => !isSecret(path))).toEqual([])
  expect(others.split(" ").filter(isSecret)).toEqual([])
})
