import { expect, test } from "bun:test"
import { FLAGS } from "../../src/cli/flags.ts"
import { parse } from "../../src/cli/parse.ts"
import { blocksOf, inlinesOf, PAGES } from "./pages.ts"
import { stageFor } from "./stage.ts"

/** Hides what differs from one run to the next: ids, hashes, dates, times, tokens and cost. */
function steady(text: string): string {
  return text
    .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "DATE")
    .replace(/\b[\da-f]{6,7}\b|\bF\d+\b/g, "ID")
    .replace(/[\d.]+ m?s · [\d,]+ tokens/g, "USAGE")
    .replace(/\$\d+\.\d+/g, "COST")
}

/** Matches the output that a page shows. A line of `…` stands for any lines. */
function patternOf(shown: string): RegExp {
  const parts = steady(shown).split(/^ *…\n/m)
  return new RegExp(`^${parts.map((part) => RegExp.escape(part)).join("(?:.*\n)*")}$`)
}

const withOutput = PAGES.filter((page) => blocksOf(page, "console").length > 0)

test.each(withOutput)("the commands of %s print what it shows", async (page) => {
  await using stage = await stageFor(page)
  for (const example of blocksOf(page, "console").join("").split(/^\$ /m).slice(1)) {
    const command = example.slice(0, example.indexOf("\n"))
    const { stdout, stderr } = await stage.run(command)
    expect(steady(stdout), `${command}\n${stderr}`).toMatch(patternOf(example.slice(command.length + 1)))
  }
})

test.each(PAGES)("every other command in %s has arguments that review-tui accepts", (page) => {
  const lines = [
    ...blocksOf(page, "sh").join("").split("\n"),
    ...inlinesOf(page).flatMap(({ type, content }) => (type === "code_inline" ? [content] : [])),
  ]
  for (const line of lines) {
    // The arguments end at a comment, a pipe, a redirection or the end of a substitution.
    const args = /(?:^|[ (])review-tui ([^#|&>)[]+)/.exec(line)?.[1]?.match(/"[^"]*"|\S+/g)
    if (args) expect(() => parse(args.map((arg) => arg.replaceAll('"', ""))), line).not.toThrow()
  }
})

test("the manual names no flag that does not exist", () => {
  const ofOtherPrograms = ["allowedTools", "assume-unchanged", "skip-worktree", "prefix"]
  const named = PAGES.flatMap(inlinesOf).flatMap(({ type, content }) =>
    type === "code_inline" ? (/^--([\w-]+)/.exec(content)?.[1] ?? []) : [],
  )
  expect(named).toContain("max-cost")
  expect(named.filter((name) => !(name in FLAGS) && !ofOtherPrograms.includes(name))).toEqual([])
})
