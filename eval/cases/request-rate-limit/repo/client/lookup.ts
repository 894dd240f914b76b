export type Coordinates = { latitude: number; longitude: number }

export async function lookup(baseUrl: string, key: string, code: string): Promise<Coordinates | undefined> {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`${baseUrl}/v1/postcodes/${code.replaceAll(" ", "")}`, {
      headers: { authorization: `Bearer ${key}` },
    })
    if (response.ok) return response.json()
    if (response.status === 404) return undefined
    if (![429, 503].includes(response.status) || attempt === 5) throw new Error(`Lookup failed: ${response.status}`)
    const seconds = Number(response.headers.get("retry-after")) || attempt
    await new Promise((resolve) => setTimeout(resolve, (seconds + Math.random()) * 1000))
  }
}
