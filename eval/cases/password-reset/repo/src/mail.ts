import { MAIL_URL } from "./config.ts"
import { db } from "./db.ts"

type Mail = { id: number; recipient: string; subject: string; body: string }

export function sendMail(recipient: string, subject: string, body: string): void {
  db.run("insert into outbox (recipient, subject, body) values (?, ?, ?)", [recipient, subject, body])
}

/** Bodies may hold private links, so a mail is kept only until it is sent, and for 15 minutes at most. */
export async function flushOutbox(): Promise<void> {
  const dropped = db.run("delete from outbox where created_at < unixepoch() - 900").changes
  if (dropped > 0) console.error(`gave up on ${dropped} mails`)
  for (const mail of db.query<Mail, []>("select * from outbox order by id").all()) {
    const request = { method: "POST", body: JSON.stringify(mail), signal: AbortSignal.timeout(5000) }
    const response = await fetch(MAIL_URL, request).catch(() => undefined)
    if (response?.ok) db.run("delete from outbox where id = ?", [mail.id])
  }
}
