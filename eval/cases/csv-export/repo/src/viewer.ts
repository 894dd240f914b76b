import { db } from "./db.ts"

export type Viewer = { id: number; companyId: number; role: "member" | "finance" }

export function viewerOf(request: Request): Viewer | null {
  const session = new Bun.CookieMap(request.headers.get("cookie") ?? "").get("session")
  if (!session) return null
  return db
    .query<Viewer, [string]>(
      `select u.id, u.company_id as companyId, u.role from sessions s join users u on u.id = s.user_id
       where s.id = ? and s.expires_at > unixepoch()`,
    )
    .get(session)
}
