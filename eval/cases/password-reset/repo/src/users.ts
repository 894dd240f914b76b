import { db } from "./db.ts"

export class Rejected extends Error {}

export type User = { id: number; email: string; password_hash: string; epoch: number }

const canonical = (email: string) => email.trim().toLowerCase()

export function findUser(email: string): User | null {
  return db.query<User, [string]>("select * from users where email = ?").get(canonical(email))
}

export async function hashPassword(password: string): Promise<string> {
  if (password.length < 12) throw new Rejected("weak_password")
  return await Bun.password.hash(password)
}

export function storePassword(userId: number, hash: string): void {
  db.run("update users set password_hash = ?, epoch = epoch + 1 where id = ?", [hash, userId])
}

export async function createUser(email: string, password: string): Promise<void> {
  const values = [canonical(email), await hashPassword(password)]
  const { changes } = db.run("insert or ignore into users (email, password_hash) values (?, ?)", values)
  if (changes === 0) throw new Rejected("email_taken")
}
