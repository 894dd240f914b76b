import { db } from "./db"

export type Order = { id: number; status: string; amount: number; created_at: number }
export type Filter = { merchantId: number; status: string | null; sort: keyof typeof ORDERINGS }

const ORDERINGS = { newest: "created_at DESC, id DESC", amount: "amount DESC, id DESC" }

export function listOrders(filter: Filter, limit: number, offset: number): Order[] {
  return db
    .query<Order, [number, string | null, number, number]>(
      `SELECT id, status, amount, created_at FROM orders
       WHERE merchant_id = ?1 AND (?2 IS NULL OR status = ?2)
       ORDER BY ${ORDERINGS[filter.sort]} LIMIT ?3 OFFSET ?4`,
    )
    .all(filter.merchantId, filter.status, limit, offset)
}

export const insertOrders = db.transaction((merchantId: number, orders: Pick<Order, "status" | "amount">[]) => {
  const insert = db.query("INSERT INTO orders (merchant_id, status, amount) VALUES (?, ?, ?)")
  for (const order of orders) insert.run(merchantId, order.status, order.amount)
})
