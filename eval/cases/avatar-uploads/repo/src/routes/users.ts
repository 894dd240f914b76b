import { type BunRequest, sql } from "bun"

export async function getUser(request: BunRequest<"/users/:id">): Promise<Response> {
  const [user] = await sql`SELECT id, handle, bio FROM users WHERE id = ${request.params.id}`
  return user ? Response.json(user) : new Response("Not found", { status: 404 })
}
