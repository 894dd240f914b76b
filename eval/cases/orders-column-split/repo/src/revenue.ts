import { sql } from "bun"
import { type Currency, parseMoney } from "./money.ts"

export async function revenueByCurrency(from: Date, to: Date): Promise<Map<Currency, number>> {
  const rows = await sql`select total from orders where created_at >= ${from} and created_at < ${to}`
  const sums = new Map<Currency, number>()
  for (const row of rows) {
    const { minor, currency } = parseMoney(row.total)
    sums.set(currency, (sums.get(currency) ?? 0) + minor)
  }
  return sums
}
