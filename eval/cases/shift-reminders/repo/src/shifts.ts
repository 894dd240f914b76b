import { sql } from "bun"

export type ShiftForm = { locationId: number; staffId: number; day: string; time: string; minutes: number }

export async function createShift(form: ShiftForm): Promise<void> {
  const startsAt = `${form.day} ${form.time}`
  await sql`INSERT INTO shifts (location_id, staff_id, starts_at, minutes)
    VALUES (${form.locationId}, ${form.staffId}, ${startsAt}, ${form.minutes})`
}

export async function moveShift(id: number, day: string, time: string): Promise<void> {
  await sql`UPDATE shifts SET starts_at = ${`${day} ${time}`} WHERE id = ${id}`
}

export async function swapShift(id: number, staffId: number): Promise<void> {
  await sql`UPDATE shifts SET staff_id = ${staffId} WHERE id = ${id}`
}

export async function cancelShift(id: number): Promise<void> {
  await sql`DELETE FROM shifts WHERE id = ${id}`
}
