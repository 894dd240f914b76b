import { sql } from "bun"
import { redeemCard } from "./issuer.ts"

export async function payWithGiftCard(orderId: string, cardId: string, amountCents: number): Promise<void> {
  await redeemCard(cardId, amountCents / 100, orderId)
  await sql`
    insert into payments (order_id, method, reference, amount_cents)
    values (${orderId}, 'gift_card', ${cardId}, ${amountCents})
    on conflict do nothing`
}
