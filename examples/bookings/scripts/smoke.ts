import assert from "node:assert/strict"
import type { Booking } from "../src/bookings.ts"
import { outbox } from "../src/mail.ts"
import { handle } from "../src/routes.ts"

function call(user: string, method: string, path: string, body: object = {}): Promise<Response> {
  const init = { method, headers: { "x-user": user }, body: JSON.stringify(body) }
  return handle(new Request(`http://localhost${path}`, init))
}

function inMinutes(minutes: number): string {
  return new Date(Date.now() + minutes * 60_000).toISOString()
}

const meeting = { room: "attic", from: inMinutes(-5), to: inMinutes(55), guests: ["guest@example.com"] }
const booking = (await (await call("owner", "POST", "/bookings", meeting)).json()) as Booking

assert.equal(outbox.length, 1)
assert.equal((await call("other", "POST", "/bookings", meeting)).status, 409)
assert.equal((await call("owner", "POST", "/doors/attic", { code: booking.doorCode })).status, 204)
assert.equal((await call("other", "DELETE", `/bookings/${booking.id}`)).status, 403)
assert.equal((await call("owner", "DELETE", `/bookings/${booking.id}`)).status, 204)
console.log("ok")
