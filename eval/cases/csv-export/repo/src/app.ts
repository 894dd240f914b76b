import { findExpenses } from "./expenses.ts"
import { BadRequest, parseFilter, parsePage } from "./query.ts"
import { type Viewer, viewerOf } from "./viewer.ts"

const handlers: Record<string, (viewer: Viewer, url: URL) => Response> = {
  "/expenses": (viewer, url) =>
    Response.json(findExpenses(viewer, parseFilter(url.searchParams), parsePage(url.searchParams))),
}

export function handle(request: Request): Response {
  const url = new URL(request.url)
  const handler = request.method === "GET" ? handlers[url.pathname] : undefined
  if (!handler) return new Response(null, { status: 404 })
  const viewer = viewerOf(request)
  if (!viewer) return new Response(null, { status: 401 })
  try {
    const response = handler(viewer, url)
    response.headers.set("cache-control", "no-store")
    return response
  } catch (error) {
    if (error instanceof BadRequest) return Response.json({ error: error.message }, { status: 400 })
    throw error
  }
}
