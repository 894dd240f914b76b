const FENCE = /^( *)(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/
const DEEPEST_INDENT = 16

/**
 * Plans often indent a fence under a list item but not all of its code. Markdown then ends the item early and takes
 * the closing fence for an opening one, which hides the tasks after it. This indents such lines as was meant.
 */
export function alignFencedCode(lines: string[]): string[] {
  const aligned = [...lines]
  let open: { index: number; indent: string; marks: string } | undefined
  for (const [index, line] of lines.entries()) {
    const [, indent = "", marks, info = ""] = FENCE.exec(line) ?? []
    if (!marks) continue
    if (open && (!marks.startsWith(open.marks) || indent.length > open.indent.length + 3)) continue
    if (open && info.trim() === "") {
      for (let inner = open.index + 1; inner <= index; inner++)
        aligned[inner] = indented(lines[inner] ?? "", open.indent)
      open = undefined
    } else if (open?.indent !== "" && indent.length <= DEEPEST_INDENT) {
      open = { index, indent, marks }
    }
  }
  return aligned
}

function indented(line: string, indent: string): string {
  return line.startsWith(indent) ? line : indent + line.trimStart()
}
