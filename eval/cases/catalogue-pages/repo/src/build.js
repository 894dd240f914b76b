import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { loadProducts } from "./products.js"
import { escapeHtml } from "./text.js"

const items = loadProducts().map(({ name, cents }) => `<li>${escapeHtml(name)}: ${(cents / 100).toFixed(2)}</li>`)
rmSync("dist", { recursive: true, force: true })
mkdirSync("dist")
writeFileSync("dist/index.html", `<!doctype html><meta charset="utf-8"><ul>${items.join("")}</ul>`)
