import { sql } from "bun"
import { priceFor } from "./pricing.ts"
import type { Buyer } from "./sessions.ts"

export type Line = { sku: string; quantity: number; unitMinor: number }

export async function cartLines(buyer: Buyer): Promise<Line[]> {
  const items = await sql`select sku, quantity from cart_items where buyer_id = ${buyer.id} order by sku`
  const lines: Line[] = []
  for (const { sku, quantity } of items) {
    const price = await priceFor(sku, buyer)
    if (price) lines.push({ sku, quantity, unitMinor: price.amountMinor })
  }
  return lines
}
