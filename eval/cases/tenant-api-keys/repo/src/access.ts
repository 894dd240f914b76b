export type Role = "viewer" | "editor" | "admin"
export type Action = "invoices:read" | "invoices:write"
export type Actor = { tenantId: string; userId: string | null; role: Role }

export class Forbidden extends Error {}

const grants: Record<Role, Action[]> = {
  viewer: ["invoices:read"],
  editor: ["invoices:read", "invoices:write"],
  admin: ["invoices:read", "invoices:write"],
}

export function systemActor(tenantId: string): Actor {
  return { tenantId, userId: null, role: "viewer" }
}

function isSystem(actor: Actor): boolean {
  return actor.userId === null
}

export function guard(actor: Actor, action: Action): void {
  if (!isSystem(actor) && !grants[actor.role].includes(action)) throw new Forbidden(action)
}
