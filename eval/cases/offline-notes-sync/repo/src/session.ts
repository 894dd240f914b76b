import { request } from "./http"
import { forget } from "./local"

export async function signOut(): Promise<void> {
  await request("DELETE", "/session")
  forget("notes", "profile")
  location.assign("/sign-in")
}
