/** Remembers `compute`'s results for the last few texts, so that many calls on one text cost one pass. */
export function rememberRecent<T>(compute: (text: string) => T, size = 8): (text: string) => T {
  const results = new Map<string, T>()
  return (text) => {
    const result = results.get(text) ?? compute(text)
    results.delete(text)
    results.set(text, result)
    const [oldest] = results.keys()
    if (results.size > size && oldest !== undefined) results.delete(oldest)
    return result
  }
}
