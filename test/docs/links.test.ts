import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { PROJECT } from "../support/cli.ts"
import { anchorsOf, inlinesOf, PAGES } from "./pages.ts"

/** The links and images that lead into the project. */
function linksOf(page: string) {
  return inlinesOf(page)
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((address) => !/^\w+:/.test(address))
    .map((address) => {
      const [path, anchor] = address.split("#")
      return { address, anchor, file: path ? join(dirname(page), path) : page }
    })
}

test.each(PAGES)("every link of %s leads to a file and a heading that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(PROJECT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  )
  expect(broken.map(({ address }) => address)).toEqual([])
})

test("the README links to every page of the manual", () => {
  const manual = PAGES.filter((page) => page.startsWith("docs/"))
  expect(manual).toContain("docs/commands.md")
  expect(linksOf("README.md").map(({ file }) => file)).toEqual(expect.arrayContaining(manual))
})
