import { expect, test } from "bun:test"
import { articles } from "../../eval/cases/archive-short-links/repo/src/articles.js"
import { loadProducts } from "../../eval/cases/catalogue-pages/repo/src/products.js"
import { hash, slugify } from "../../eval/cases/catalogue-pages/repo/src/text.js"
import { loadEvents } from "../../eval/cases/door-log-lookup/repo/src/events.js"
import { formatLine } from "../../eval/cases/payout-totals/repo/src/format.js"

// The answers of these cases depend on their data, so each claim is carried out here.

const groupSizes = (items, keyOf) => [...Map.groupBy(items, keyOf).values()].map(({ length }) => length)

test("catalogue-pages has three pairs with one slug, and two overfull folders", () => {
  const products = loadProducts()
  expect(new Set(products.map(({ name }) => name)).size).toBe(1200)
  expect(groupSizes(products, ({ name }) => slugify(name)).filter((size) => size > 1)).toEqual([2, 2, 2])
  expect(groupSizes(products, ({ sku }) => hash(sku) % 8)).toEqual([600, 600])
  expect(Math.max(...groupSizes(products, ({ name }) => slugify(name)[0]))).toBeLessThan(500)
})

test("door-log-lookup is out of order, and has ids that lose digits", () => {
  const events = loadEvents()
  expect(events.filter(({ at }, index) => at < events[index - 1]?.at)).toHaveLength(12)
  expect(new Set(events.map(({ id }) => id)).size).toBeLessThan(events.length - 100)
})

test("archive-short-links has no two paths with one code, and all are padded ASCII", () => {
  const codes = articles.map((path) => new Bun.CryptoHasher("md5").update(path).digest("hex").slice(0, 5))
  expect(new Set(codes).size).toBe(1200)
  expect(articles.filter((path) => !/^\/\d{4}\/\d\d\/\d\d\/[a-z]+$/.test(path))).toEqual([])
})

test("payout-totals reads back what its writer wrote", () => {
  const wrong = []
  for (let cents = 1; cents <= 99_999_999; cents += 9973) {
    const fields = formatLine({ reference: "1-2", payee: 'A, "B"\nC', cents }).split(",")
    if (fields.length !== 3 || Math.round(Number.parseFloat(fields[2]) * 100) !== cents) wrong.push(cents)
  }
  expect(wrong).toEqual([])
})
