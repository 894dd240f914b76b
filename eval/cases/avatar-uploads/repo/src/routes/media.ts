import { get } from "../storage"

export async function getMedia(request: Request): Promise<Response> {
  const object = await get(new URL(request.url).pathname.slice("/media/".length))
  if (!object) return new Response("Not found", { status: 404 })
  return new Response(object.body, {
    headers: {
      "content-type": object.type,
      "cache-control": "public, max-age=31536000, immutable",
      "x-content-type-options": "nosniff",
    },
  })
}
