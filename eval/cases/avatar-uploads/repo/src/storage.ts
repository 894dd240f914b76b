import { s3 } from "bun"

export async function put(key: string, bytes: ArrayBuffer, type: string): Promise<void> {
  await s3.write(key, bytes, { type })
}

export async function get(key: string): Promise<{ body: ReadableStream; type: string } | undefined> {
  const file = s3.file(key)
  return (await file.exists()) ? { body: file.stream(), type: (await file.stat()).type } : undefined
}

export async function remove(key: string): Promise<void> {
  await s3.delete(key)
}

export async function* olderThan(date: Date): AsyncGenerator<string> {
  let continuationToken: string | undefined
  do {
    const page = await s3.list({ continuationToken })
    for (const item of page.contents ?? []) if (item.lastModified && new Date(item.lastModified) < date) yield item.key
    continuationToken = page.nextContinuationToken
  } while (continuationToken)
}
