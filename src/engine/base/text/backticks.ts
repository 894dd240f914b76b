/** Returns enough backticks, and at least `fewest`, to enclose a text as Markdown code that it cannot end early. */
export function backticksAround(text: string, fewest: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest))
}
