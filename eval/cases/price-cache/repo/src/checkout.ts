import { sql } from "bun"
import { cartLines } from "./cart.ts"
import type { Buyer } from "./sessions.ts"

export async function placeOrder(buyer: Buyer): Promise<string> {
  const lines = await cartLines(buyer)
  if (lines.length === 0) throw new Error("the cart is empty")
  return await sql.begin(async (tx) => {
    const total = lines.reduce((sum, line) => sum + line.unitMinor * line.quantity, 0)
    const [{ id }] = await tx`
      insert into orders (buyer_id, currency, total_minor, lines)
      values (${buyer.id}, ${buyer.currency}, ${total}, ${{ lines }}) returning id`
    await tx`delete from cart_items where buyer_id = ${buyer.id}`
    return id
  })
}
