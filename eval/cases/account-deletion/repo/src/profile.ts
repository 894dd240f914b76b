import { sql } from "bun"
import { publish } from "./directory"
import { subscribe } from "./newsletter"

export async function updateProfile(request: Request, userId: number): Promise<Response> {
  const { name, town, newsletter } = await request.json()
  const [user] = await sql`UPDATE users SET name = ${name}, town = ${town} WHERE id = ${userId} RETURNING email`
  await publish(userId, { name, town })
  if (newsletter) await subscribe(user.email)
  return new Response(null, { status: 204 })
}
