import { addAttachment } from "./routes/attachments"
import { getMedia } from "./routes/media"
import { getUser } from "./routes/users"
import { authorized } from "./session"
import { serverOptions } from "./settings"

export const server = Bun.serve({
  ...serverOptions,
  routes: {
    "/users/:id": { GET: getUser },
    "/attachments": { POST: authorized(addAttachment) },
    "/media/*": { GET: getMedia },
  },
})
