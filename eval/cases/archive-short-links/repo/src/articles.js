import { readFileSync } from "node:fs"

export const articles = readFileSync(new URL("../data/articles.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
