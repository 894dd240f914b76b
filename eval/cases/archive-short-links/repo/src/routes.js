import { articles } from "./articles.js"

const known = new Set(articles)

export function route(path) {
  if (known.has(path)) return { status: 200, headers: {}, body: `Article ${path}` }
  return { status: 404, headers: {}, body: "Not found" }
}
