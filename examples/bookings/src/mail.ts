import type { Slot } from "./slots.ts"

export const outbox: { to: string; subject: string; body: string }[] = []

export function sendMail(recipients: string[], subject: string, slot: Slot): void {
  const body = [slot.start, slot.end].map((time) => new Date(time * 1000).toUTCString()).join(" to ")
  for (const to of recipients) outbox.push({ to, subject, body })
}
