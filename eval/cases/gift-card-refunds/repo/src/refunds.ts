import { sql } from "bun"

export class Refusal extends Error {}

export type Payment = { method: "card" | "gift_card"; amountCents: number }

export async function requestRefund(orderId: string, amountCents: number, requestId: string): Promise<void> {
  const [known] = await sql`select 1 from refunds where request_id = ${requestId}`
  if (known) return

  await sql.begin(async (tx) => {
    const [order] = await tx`select id from orders where id = ${orderId} for update`
    if (!order) throw new Refusal("unknown_order")

    const payments: Payment[] = await tx`
      select method, amount_cents as "amountCents" from payments where order_id = ${orderId}`
    if (payments.some((payment) => payment.method === "gift_card")) throw new Refusal("gift_card_unsupported")

    const paid = payments.reduce((sum, payment) => sum + payment.amountCents, 0)
    const [{ refunded }] = await tx`
      select coalesce(sum(amount_cents), 0)::int as refunded from refunds where order_id = ${orderId}`
    if (amountCents > paid - refunded) throw new Refusal("exceeds_balance")

    await tx`
      insert into refunds (order_id, request_id, amount_cents)
      values (${orderId}, ${requestId}, ${amountCents})
      on conflict do nothing`
  })
}
