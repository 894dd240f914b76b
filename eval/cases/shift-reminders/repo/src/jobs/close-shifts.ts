import { sql } from "bun"

export async function closeShifts(): Promise<void> {
  await sql`UPDATE shifts s SET closed = true FROM locations l
    WHERE l.id = s.location_id AND NOT s.closed
      AND (s.starts_at AT TIME ZONE l.time_zone) + s.minutes * interval '1 minute' < now()`
}
