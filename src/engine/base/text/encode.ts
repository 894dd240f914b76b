import { UserError } from "../errors.ts"
import { decodeStrictly, type Encoding } from "./encoding.ts"

const tables = new Map<Encoding, Map<string, number[]>>()

export function encode(text: string, encoding: Encoding, name: string): Uint8Array {
  if (encoding === "utf-8") return Buffer.from(text)
  if (encoding === "utf-16le") return Buffer.from(text.toWellFormed(), "utf16le")
  if (encoding === "utf-16be") return Buffer.from(text.toWellFormed(), "utf16le").swap16()
  const table = tables.get(encoding) ?? tableOf(encoding)
  tables.set(encoding, table)
  return Uint8Array.from([...text].flatMap((character) => table.get(character) ?? refuse(character, encoding, name)))
}

// The platform decodes these encodings but cannot write them, so its decoder is turned around.
function tableOf(encoding: Encoding): Map<string, number[]> {
  const table = new Map<string, number[]>()
  const add = (bytes: number[]): boolean => {
    const character = decodeStrictly(Uint8Array.from(bytes), encoding)
    if (character !== undefined && !table.has(character)) table.set(character, bytes)
    return character !== undefined
  }
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte)
  const leads = everyByte.filter((byte) => !add([byte]))
  for (const lead of leads) for (const trail of everyByte.slice(0x40)) add([lead, trail])
  return table
}

function refuse(character: string, encoding: Encoding, name: string): never {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")
  throw new UserError(
    `${name} is saved as ${encoding}, which cannot hold "${character}" (U+${code}). ` +
      "Do without that character, or save the file as UTF-8.",
  )
}
