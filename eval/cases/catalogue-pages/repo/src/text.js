export function slugify(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
  return plain.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "")
}

export function hash(text) {
  let value = 5381
  for (const character of text) value = (Math.imul(value, 33) + character.codePointAt(0)) >>> 0
  return value
}

export function escapeHtml(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.codePointAt(0)};`)
}
