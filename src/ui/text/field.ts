import { hangingIndent } from "./layout.ts"
import { accent, type Style } from "./style.ts"

/** The width of the column of labels in a finding's detail. */
export const LABEL_WIDTH = 9

export function fieldLabel(name: string, style: Style = accent): string {
  return style(name.padEnd(LABEL_WIDTH))
}

/** Draws untrusted text after its label. Empty text gives no lines. */
export function field(name: string, text: string, width: number, style?: Style): string[] {
  return hangingIndent(fieldLabel(name), text, width, style)
}
