export function isEditing(): boolean {
  return document.activeElement instanceof HTMLTextAreaElement
}
