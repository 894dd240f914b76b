import { sql } from "bun"
import type { Buyer } from "./sessions.ts"

export type Price = { amountMinor: number; endsAt: Date | null }

export async function priceFor(sku: string, buyer: Buyer): Promise<Price | undefined> {
  const [price] = await sql`
    select amount_minor as "amountMinor", ends_at as "endsAt" from prices
    where sku = ${sku} and currency = ${buyer.currency} and list_id in (0, ${buyer.listId})
      and starts_at <= now() and (ends_at is null or ends_at > now())
    order by list_id desc, starts_at desc, id desc limit 1`
  return price
}
