import type { Session } from "../engine/schema/session.ts"
import { Review } from "./app.tsx"
import { fullscreen } from "./fullscreen.tsx"
import type { Exit } from "./keys/use-keys.ts"

/** Starts the session and shows it until the user leaves. Closing it is left to the caller. */
export function showReview(session: Session): Promise<Exit> {
  return fullscreen<Exit>((size, finish) => <Review {...size} session={session} onExit={finish} />, "interrupted")
}
