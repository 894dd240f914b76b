import { sql } from "bun"
import { formatMoney, type Money } from "./money.ts"

export type Order = { id: string; customerId: string; total: string }

export async function createOrder(customerId: string, total: Money): Promise<string> {
  const [{ id }] = await sql`
    insert into orders (customer_id, total) values (${customerId}, ${formatMoney(total)}) returning id`
  return id
}

export async function adjustTotal(id: string, total: Money): Promise<void> {
  await sql`update orders set total = ${formatMoney(total)} where id = ${id}`
}

export async function getOrder(id: string): Promise<Order | undefined> {
  const [order] = await sql`select id, customer_id as "customerId", total from orders where id = ${id}`
  return order
}
