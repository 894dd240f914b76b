import { readFileSync } from "node:fs"
import { gunzipSync } from "node:zlib"

export function loadEvents() {
  const text = gunzipSync(readFileSync(new URL("../data/2025.jsonl.gz", import.meta.url))).toString()
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
}
