import { sql } from "bun"
import type { Actor } from "./access.ts"

export function digestOf(value: string): string {
  return new Bun.CryptoHasher("sha256").update(value).digest("hex")
}

export async function authenticate(request: Request): Promise<Actor | null> {
  const session = new Bun.CookieMap(request.headers.get("cookie") ?? "").get("session")
  if (!session) return null
  const [actor] = await sql`
    select s.tenant_id as "tenantId", s.user_id as "userId", s.role
    from sessions s join tenants t on t.id = s.tenant_id and t.status = 'active'
    where s.digest = ${digestOf(session)} and s.expires_at > now()`
  return actor ?? null
}
