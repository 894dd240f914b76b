export function load<T>(key: string, fallback: T): T {
  const text = localStorage.getItem(`jotter:${key}`)
  return text === null ? fallback : JSON.parse(text)
}

export function keep(key: string, value: unknown): void {
  localStorage.setItem(`jotter:${key}`, JSON.stringify(value))
}

export function forget(...keys: string[]): void {
  for (const key of keys) localStorage.removeItem(`jotter:${key}`)
}
