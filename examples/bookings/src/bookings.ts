import { issuePass, revokePass } from "./doors.ts"
import { sendMail } from "./mail.ts"
import { overlaps, type Slot } from "./slots.ts"

export interface Booking {
  id: string
  room: string
  owner: string
  guests: string[]
  slot: Slot
  doorCode: string
}

const bookings = new Map<string, Booking>()

export function findBooking(id: string): Booking | undefined {
  return bookings.get(id)
}

export function isFree(room: string, slot: Slot): boolean {
  return ![...bookings.values()].some((other) => other.room === room && overlaps(other.slot, slot))
}

export function createBooking(room: string, owner: string, guests: string[], slot: Slot): Booking {
  const booking = { id: crypto.randomUUID(), room, owner, guests, slot, doorCode: issuePass(room, slot) }
  bookings.set(booking.id, booking)
  sendMail(guests, `Invitation to room ${room}`, slot)
  return booking
}

export function cancelBooking(booking: Booking): void {
  bookings.delete(booking.id)
  revokePass(booking.doorCode)
  sendMail(booking.guests, `Cancelled: room ${booking.room}`, booking.slot)
}
