import { cancelBooking, createBooking, findBooking, isFree } from "./bookings.ts"
import { opens } from "./doors.ts"
import { parseSlot } from "./slots.ts"

type Body = Record<string, unknown>

function fail(status: number, error: string): Response {
  return Response.json({ error }, { status })
}

/** The sign-in proxy in front of this service sets the header. */
function authorize(request: Request): string | null {
  return request.headers.get("x-user")
}

function book(user: string, body: Body): Response {
  const slot = parseSlot(body.from, body.to)
  if (!slot || typeof body.room !== "string") return fail(400, "room, from and to are required")
  if (!isFree(body.room, slot)) return fail(409, "the room is taken")
  const guests = Array.isArray(body.guests) ? body.guests.map(String) : []
  return Response.json(createBooking(body.room, user, guests, slot), { status: 201 })
}

function cancel(user: string, id: string): Response {
  const booking = findBooking(id)
  if (!booking) return fail(404, "no such booking")
  if (booking.owner !== user) return fail(403, "not your booking")
  cancelBooking(booking)
  return new Response(null, { status: 204 })
}

function unlock(room: string, body: Body): Response {
  if (!opens(String(body.code), room, Date.now() / 1000)) return fail(403, "the code does not open this room now")
  return new Response(null, { status: 204 })
}

export async function handle(request: Request): Promise<Response> {
  const user = authorize(request)
  if (!user) return fail(401, "sign in first")
  const [, resource, id] = new URL(request.url).pathname.split("/")
  const body: Body = Object(await request.json().catch(() => null))
  if (request.method === "POST" && resource === "bookings" && !id) return book(user, body)
  if (request.method === "DELETE" && resource === "bookings" && id) return cancel(user, id)
  if (request.method === "POST" && resource === "doors" && id) return unlock(id, body)
  return fail(404, "no such route")
}
