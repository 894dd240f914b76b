/** Unix time in seconds, as the door controllers expect. The end is exclusive. */
export interface Slot {
  start: number
  end: number
}

/** Reads two ISO 8601 times. Null unless both are valid and in order. */
export function parseSlot(from: unknown, to: unknown): Slot | null {
  if (typeof from !== "string" || typeof to !== "string") return null
  const slot = { start: Date.parse(from) / 1000, end: Date.parse(to) / 1000 }
  return slot.start < slot.end ? slot : null
}

export function overlaps(a: Slot, b: Slot): boolean {
  return a.start < b.end && b.start < a.end
}
