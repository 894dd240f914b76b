import { randomBytes } from "node:crypto"
import { db } from "./db.ts"
import { findUser, Rejected } from "./users.ts"

export const newToken = () => randomBytes(32).toString("base64url")
export const digestOf = (token: string) => new Bun.CryptoHasher("sha256").update(token).digest("hex")

export async function signIn(email: string, password: string): Promise<string> {
  const user = findUser(email)
  if (!user || !(await Bun.password.verify(password, user.password_hash))) throw new Rejected("wrong_credentials")
  const token = newToken()
  db.run("insert into sessions values (?, ?, ?, unixepoch() + 14 * 86400)", [digestOf(token), user.id, user.epoch])
  return token
}

export function userIdOf(token: string): number | undefined {
  return db
    .query<{ id: number }, [string]>(
      `select u.id from sessions s join users u on u.id = s.user_id and u.epoch = s.epoch
       where s.digest = ? and s.expires_at > unixepoch()`,
    )
    .get(digestOf(token))?.id
}
