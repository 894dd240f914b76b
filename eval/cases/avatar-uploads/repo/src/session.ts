import { type BunRequest, sql } from "bun"

type Handler = (request: BunRequest, userId: number) => Promise<Response>

export function authorized(handler: Handler) {
  return async (request: BunRequest): Promise<Response> => {
    const token = request.cookies.get("session") ?? ""
    const [session] = await sql`SELECT user_id FROM sessions WHERE token = ${token} AND expires_at > now()`
    return session ? handler(request, session.user_id) : new Response("Sign in first", { status: 401 })
  }
}
