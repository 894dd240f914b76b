import { expect, test } from "bun:test"
import { matchesGlob } from "../../../src/engine/base/globs.ts"

test.each([
  ["*.ts", "src/deep/a.ts", true],
  ["docs", "web/docs/a.md", true],
  ["docs/", "docs/a.md", true],
  ["./docs", "web/docs/a.md", false],
  ["/docs", "docs/a.md", true],
  ["src/*.ts", "src/deep/a.ts", false],
  ["src/**", "src/.hidden/a.ts", true],
  ["src", "src2/a.ts", false],
  ["**/migrations/**", "migrations/1.sql", true],
  ["**/migrations/**", "db/migrations.ts", false],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", true],
  ["!a.ts", "b.ts", false],
])("%s against %s is %p", (glob, path, matches) => {
  expect(matchesGlob(glob, path)).toBe(matches)
})
