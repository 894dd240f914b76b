/** Lays rows out in columns, each as wide as its widest cell. Cells may be coloured or hold wide characters. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widths: number[] = []
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, Bun.stringWidth(cell))
  }
  const pad = (cell: string, index: number): string => cell + " ".repeat((widths[index] ?? 0) - Bun.stringWidth(cell))
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd())
}
