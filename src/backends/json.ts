/** Parses JSON. Returns undefined if the text is not JSON. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

/** Parses a JSON object. Returns undefined for anything else. */
export function parseJsonObject(json: string): object | undefined {
  const value = parseJson(json)
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined
}
