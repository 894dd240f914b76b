import { isEditing } from "./editing"
import { allNotes, saveNote } from "./notes"

function editor(id: string, text: string): HTMLTextAreaElement {
  const area = document.createElement("textarea")
  area.value = text
  area.onchange = () => saveNote(id, area.value).catch(() => showStatus("Could not save"))
  return area
}

export function showStatus(text: string): void {
  document.querySelector("#status")?.replaceChildren(text)
}

export function render(): void {
  if (isEditing()) return
  const editors = allNotes().map((note) => editor(note.id, note.text))
  document.querySelector("#notes")?.replaceChildren(editor(crypto.randomUUID(), ""), ...editors)
}
