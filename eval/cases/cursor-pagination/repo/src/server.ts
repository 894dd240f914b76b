import { getOrders, importOrders } from "./routes/orders"
import { merchantFor } from "./store/merchants"

function withMerchant(handler: (request: Request, merchantId: number) => Response | Promise<Response>) {
  return (request: Request) => {
    const merchantId = merchantFor(request.headers.get("authorization")?.replace("Bearer ", "") ?? "")
    return merchantId ? handler(request, merchantId) : Response.json({ error: "unauthorized" }, { status: 401 })
  }
}

export const server = Bun.serve({
  routes: {
    "/v1/orders": { GET: withMerchant(getOrders) },
    "/v1/orders/import": { POST: withMerchant(importOrders) },
  },
})
