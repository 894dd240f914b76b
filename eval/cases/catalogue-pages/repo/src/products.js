import { readFileSync } from "node:fs"

export function loadProducts() {
  const [, ...rows] = readFileSync(new URL("../data/products.csv", import.meta.url), "utf8")
    .trim()
    .split("\n")
  return rows.map((row) => {
    const [sku, name, cents] = row.split(",")
    return { sku, name, cents: Number(cents) }
  })
}
