export class BadRequest extends Error {}

export type Filter = { from: string; to: string }
export type Page = { limit: number; offset: number }

function day(params: URLSearchParams, name: string): string {
  const value = params.get(name) ?? ""
  if (!/^\d{4}-\d{2}-\d{2}$/.test(value) || Number.isNaN(Date.parse(value))) {
    throw new BadRequest(`${name} must be a day such as 2025-01-31.`)
  }
  return value
}

export function parseFilter(params: URLSearchParams): Filter {
  const filter = { from: day(params, "from"), to: day(params, "to") }
  if (filter.from > filter.to) throw new BadRequest("from is after to.")
  return filter
}

export function parsePage(params: URLSearchParams): Page {
  const page = Number(params.get("page") ?? 1)
  if (!Number.isInteger(page) || page < 1 || page > 1_000_000) throw new BadRequest("page is out of range.")
  return { limit: 100, offset: (page - 1) * 100 }
}
