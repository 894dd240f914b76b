/** Quotes one word for a POSIX shell. A word that the shell would read as it stands is left bare. */
export function shellQuote(word: string): string {
  return /^[\w./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
