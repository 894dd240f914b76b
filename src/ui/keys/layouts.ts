import { firstCharacter } from "../state/line-editor.ts"

/** Pairs each layout's letters with the keys in the same places on a US keyboard. */
const CYRILLIC = ["йцукенгшщзхъфывапролдячсмитьії", "qwertyuiop[]asdfghjklzxcvbnms]"] as const
const GREEK = ["ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"] as const
/** These languages put Cyrillic letters on other keys than the Russian and Ukrainian layouts do. */
const OTHER_CYRILLIC = /^(bg|mk|mn|sr)(?![a-z])/

/**
 * Returns the Latin key in the place of a Cyrillic or Greek letter, or of a full-width one, so that commands work
 * without a change of layout. Any other key is returned as it is.
 */
export function latinKey(key: string, locale = process.env.LC_ALL || process.env.LANG || ""): string {
  if (/^[！-～]$/.test(key)) return key.normalize("NFKC")
  const lower = key.toLowerCase()
  for (const [letters, keys] of OTHER_CYRILLIC.test(locale) ? [GREEK] : [CYRILLIC, GREEK]) {
    const latin = key.length === 1 ? keys[letters.indexOf(lower)] : undefined
    if (latin) return lower === key ? latin : latin.toUpperCase()
  }
  return key
}

/** Says why a key does nothing, if the reason is that it comes from a layout that `latinKey` does not know. */
export function layoutNotice(key: string): string | undefined {
  const isForeign = key === firstCharacter(key) && /\P{ASCII}/u.test(key)
  return isForeign ? `${key} is not a command. Commands are Latin letters: switch the keyboard layout.` : undefined
}
