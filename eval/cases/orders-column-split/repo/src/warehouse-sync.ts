import { sql } from "bun"

const orders = await sql`
  select id, customer_id, total, revision from orders
  where synced_revision < revision order by id limit 1000`

for (const order of orders) {
  const response = await fetch(`${process.env.WAREHOUSE_URL}/orders/${order.id}`, {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ customer: order.customer_id, total: order.total }),
  })
  if (!response.ok) throw new Error(`warehouse answered ${response.status}`)
  await sql`
    update orders set synced_revision = ${order.revision}
    where id = ${order.id} and synced_revision < ${order.revision}`
}
