/** Caches `compute`'s results for the most recently used texts, so that repeated calls on one text compute it once. */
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
