import { isEditing } from "./editing"
import { request } from "./http"
import { keep, load } from "./local"

export type Note = { id: string; text: string; version: number }

export const changes = new EventTarget()

export function allNotes(): Note[] {
  return load<Note[]>("notes", [])
}

function setNotes(notes: Note[]): void {
  keep("notes", notes)
  changes.dispatchEvent(new Event("change"))
}

export function putLocal(note: Note): void {
  setNotes([note, ...allNotes().filter(({ id }) => id !== note.id)])
}

export async function saveNote(id: string, text: string): Promise<void> {
  const version = allNotes().find((note) => note.id === id)?.version ?? 0
  putLocal(await request<Note>("PUT", `/notes/${id}`, { text, version }))
}

export async function refresh(): Promise<void> {
  const notes = await request<Note[]>("GET", "/notes")
  if (!isEditing()) setNotes(notes)
}
