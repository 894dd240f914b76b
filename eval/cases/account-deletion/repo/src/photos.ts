import { s3 } from "bun"

export async function addPhoto(request: Request, userId: number): Promise<Response> {
  const key = `photos/${userId}/${crypto.randomUUID()}`
  await s3.write(key, await request.arrayBuffer())
  return Response.json({ key }, { status: 201 })
}

export async function removeByPrefix(prefix: string): Promise<void> {
  for (;;) {
    const { contents = [] } = await s3.list({ prefix })
    if (contents.length === 0) return
    await Promise.all(contents.map(({ key }) => s3.delete(key)))
  }
}
