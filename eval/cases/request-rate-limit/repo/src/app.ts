import type { Clock } from "./clock"
import { problem } from "./problem"
import type { Store } from "./store"

export function createApp({ store, clock }: { store: Store; clock: Clock }) {
  return (request: Request): Response => {
    const { pathname } = new URL(request.url)
    if (pathname === "/health") return Response.json({ uptime: Math.floor(clock()) })

    const customer = store.customerFor(request.headers.get("authorization")?.replace("Bearer ", "") ?? "")
    if (!customer) return problem(401, "unauthorized")

    const code = pathname.match(/^\/v1\/postcodes\/(\w+)$/)?.[1]
    const place = code && request.method === "GET" ? store.place(code) : null
    return place ? Response.json(place) : problem(404, "not_found")
  }
}
