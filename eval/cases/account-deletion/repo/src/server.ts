import { signIn, withUser } from "./auth"
import { addPhoto } from "./photos"
import { updateProfile } from "./profile"

export const server = Bun.serve({
  routes: {
    "/sessions": { POST: signIn },
    "/me": { PUT: withUser(updateProfile) },
    "/me/photos": { POST: withUser(addPhoto) },
  },
})
