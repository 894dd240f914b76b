import { loadEvents } from "./events.js"

const counts = new Map()
for (const { door } of loadEvents()) counts.set(door, (counts.get(door) ?? 0) + 1)
for (const [door, count] of counts) console.log(door, count)
