import { sql } from "bun"

export async function signIn(request: Request): Promise<Response> {
  const { email, password } = await request.json()
  const [user] = await sql`SELECT id, password_hash FROM users WHERE email = ${email}`
  if (!user || !(await Bun.password.verify(password, user.password_hash))) return new Response(null, { status: 401 })
  const token = crypto.randomUUID()
  await sql`INSERT INTO sessions VALUES (${token}, ${user.id}, now() + interval '30 days')`
  return Response.json({ token })
}

export function withUser(handler: (request: Request, userId: number) => Promise<Response>) {
  return async (request: Request): Promise<Response> => {
    const token = request.headers.get("authorization")?.replace("Bearer ", "") ?? ""
    const [session] = await sql`SELECT user_id FROM sessions WHERE token = ${token} AND expires_at > now()`
    return session ? handler(request, session.user_id) : new Response(null, { status: 401 })
  }
}
