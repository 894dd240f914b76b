import { type Filter, insertOrders, listOrders } from "../store/orders"

function whole(text: string | null, fallback: number): number {
  return Math.max(1, Math.trunc(Number(text)) || fallback)
}

export function getOrders(request: Request, merchantId: number): Response {
  const query = new URL(request.url).searchParams
  const page = whole(query.get("page"), 1)
  const limit = Math.min(100, whole(query.get("limit"), 25))
  const filter: Filter = {
    merchantId,
    status: query.get("status"),
    sort: query.get("sort") === "amount" ? "amount" : "newest",
  }
  const rows = listOrders(filter, limit + 1, (page - 1) * limit)
  return Response.json({ data: rows.slice(0, limit), page, has_more: rows.length > limit })
}

export async function importOrders(request: Request, merchantId: number): Promise<Response> {
  const orders = await request.json()
  if (!Array.isArray(orders) || orders.length > 1000) return Response.json({ error: "bad_batch" }, { status: 400 })
  insertOrders(merchantId, orders)
  return Response.json({ imported: orders.length }, { status: 201 })
}
