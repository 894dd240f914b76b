import type { Slot } from "./slots.ts"

const passes = new Map<string, { room: string; validFrom: number; validUntil: number }>()

export function issuePass(room: string, slot: Slot): string {
  const code = crypto.randomUUID()
  passes.set(code, { room, validFrom: slot.start, validUntil: slot.end })
  return code
}

export function revokePass(code: string): void {
  passes.delete(code)
}

export function opens(code: string, room: string, now: number): boolean {
  const pass = passes.get(code)
  return pass?.room === room && pass.validFrom <= now && now < pass.validUntil
}
