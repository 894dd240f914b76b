import { changes, refresh } from "./notes"
import { signOut } from "./session"
import { render, showStatus } from "./view"

const update = () => refresh().catch(() => showStatus("Could not load"))

changes.addEventListener("change", render)
window.addEventListener("focus", update)
document.querySelector("#sign-out")?.addEventListener("click", signOut)
render()
update()
