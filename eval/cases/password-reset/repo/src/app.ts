import { signIn, userIdOf } from "./sessions.ts"
import { createUser, Rejected } from "./users.ts"

type Body = Record<string, unknown> | null

function text(body: Body, name: string): string {
  const value = body?.[name]
  if (typeof value !== "string" || value.length > 256) throw new Rejected(`invalid_${name}`)
  return value
}

const routes: Record<string, (body: Body) => Promise<Response>> = {
  "/signup": async (body) => {
    await createUser(text(body, "email"), text(body, "password"))
    return new Response(null, { status: 201 })
  },
  "/signin": async (body) => Response.json({ session: await signIn(text(body, "email"), text(body, "password")) }),
  "/me": async (body) => {
    const id = userIdOf(text(body, "session"))
    return id === undefined ? new Response(null, { status: 401 }) : Response.json({ id })
  },
}

const requests = new Map<string, number>()
setInterval(() => requests.clear(), 60_000).unref()

export async function handle(request: Request, client: string): Promise<Response> {
  const path = new URL(request.url).pathname
  const route = request.method === "POST" ? routes[path] : undefined
  if (!route) return new Response(null, { status: 404 })
  if (path !== "/me") {
    const count = (requests.get(client) ?? 0) + 1
    requests.set(client, count)
    if (count > 20) return new Response(null, { status: 429 })
  }
  try {
    return await route((await request.json().catch(() => null)) as Body)
  } catch (error) {
    if (error instanceof Rejected) return Response.json({ error: error.message }, { status: 400 })
    throw error
  }
}
