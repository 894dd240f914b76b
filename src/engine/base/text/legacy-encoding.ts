/** The encodings from before Unicode that are read: the detector's name for each, and the platform's. */
const LEGACY = {
  cp1252: "windows-1252",
  cp1250: "windows-1250",
  cp1251: "windows-1251",
  cp1253: "windows-1253",
  cp1254: "windows-1254",
  cp1255: "windows-1255",
  cp1256: "windows-1256",
  cp1257: "windows-1257",
  cp874: "windows-874",
  cp866: "ibm866",
  "iso8859-2": "iso-8859-2",
  "iso8859-5": "iso-8859-5",
  "iso8859-7": "iso-8859-7",
  "koi8-r": "koi8-r",
  "koi8-u": "koi8-u",
  cp932: "shift_jis",
  euc_jis_2004: "euc-jp",
  cp949: "euc-kr",
  gb18030: "gb18030",
  big5hkscs: "big5",
} as const

export type LegacyEncoding = (typeof LEGACY)[keyof typeof LEGACY]

const SAMPLE_BYTES = 16_384
/** How much better than Windows-1252 another encoding must score on text that could well be Western. */
const WESTERN_MARGIN = 1.25

/**
 * Ranks the encodings that these lines may be in, the likeliest first. Give only lines that are not plain ASCII, since
 * the code around a comment misleads the detector about its language.
 */
export function legacyEncodings(lines: readonly Buffer[]): LegacyEncoding[] {
  const text = lines.map((line) => line.toString("latin1")).join("\n")
  const cut = text.indexOf("\n", SAMPLE_BYTES)
  const sample = cut === -1 ? text : text.slice(0, cut)
  // One or two lone characters, such as a copyright sign, are too little to detect anything from.
  if (!/[\x80-\xff]{2}/.test(sample) && new Set(sample.match(/[\x80-\xff]/g)).size <= 2) return ["windows-1252"]
  // The detector takes 50 ms to load, and most runs never need it.
  const { chardet }: typeof import("jschardet") = require("jschardet")
  const options = { includeEncodings: Object.keys(LEGACY), compatNames: false, ignoreThreshold: true }
  const names: Record<string, LegacyEncoding | undefined> = LEGACY
  // Accents come alone or in pairs, whereas other scripts give long runs of bytes above ASCII.
  const margin = /[\x80-\xff]{3}/.test(sample) ? 1 : WESTERN_MARGIN
  return chardet
    .detectAll(Buffer.from(sample, "latin1"), options)
    .map(({ encoding, confidence }) => ({ encoding, score: confidence * (encoding === "cp1252" ? margin : 1) }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ encoding }) => names[encoding ?? ""] ?? [])
}
