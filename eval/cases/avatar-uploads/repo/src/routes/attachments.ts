import { sql } from "bun"
import { put } from "../storage"

export async function addAttachment(request: Request, userId: number): Promise<Response> {
  const key = `attachments/${crypto.randomUUID()}`
  await put(key, await request.arrayBuffer(), "text/plain")
  await sql`INSERT INTO attachments (object_key, user_id) VALUES (${key}, ${userId})`
  return Response.json({ url: `/media/${key}` }, { status: 201 })
}
