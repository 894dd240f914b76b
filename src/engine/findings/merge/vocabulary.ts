import { stemmer } from "stemmer"

/** Grammar, and words that any finding may use whatever it is about. */
const FILLER = new Set(
  `a about after again all also an and any are as at be because been before being both but by can cannot could did do
  does doesn don during e each eg either even every for from g had has have how i if in instead into is isn it its just
  may might more must no nor not of on once one only or other rather s same should since so some still such t than that
  the their them then there these they this those through to up via was we were what when whenever where whether which
  while who whose why will with without won would yet you
  cause caused causes causing consider ensure issue lack lacking lacks lead leading leads likely make makes mean means
  missing need needed needs never plan possible potential potentially problem result resulting said say says step task
  use used uses using`.split(/\s+/),
)

/** Each line holds words that reviewers use for one kind of fault. */
const SYNONYMS = `duplicate duplication twice
  lose lost loss vanish disappear wipe discard
  delete deletion remove removal erase
  concurrent race simultaneous parallel
  rollback revert undo irreversible
  unbounded unlimited limit cap bound
  forever indefinitely endless infinite
  vague unclear ambiguous unspecified
  wrong incorrect incorrectly
  error exception throw
  null nil undefined
  test untested
  send sent deliver delivery
  store keep kept held hold
  write wrote written
  restart reboot redeploy`

const CANONICAL = new Map(
  SYNONYMS.split("\n").flatMap((line) => {
    const stems = line.trim().split(" ").map(stemmer)
    return stems.map((stem) => [stem, stems[0] ?? stem] as const)
  }),
)

/** The term that stands for a lower-case word, or null if the word says nothing. */
export function termOf(word: string): string | null {
  if (FILLER.has(word)) return null
  const stem = stemmer(word)
  return CANONICAL.get(stem) ?? stem
}
