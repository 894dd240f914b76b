import { posix } from "node:path"

/** A word that may be a path. */
export type Spelling = {
  /** As it stands in the text, without line numbers. */
  written: string
  /** With forward slashes, in NFC, and without `./` or a closing slash. */
  path: string
  /** `unclear` has no extension: it may be a folder, a module or no path at all. */
  shape: "file" | "folder" | "unclear"
  /** In lower case; empty unless it is a file. */
  extension: string
  lines: LineRange | undefined
}
export type LineRange = { first: number; last: number; isRough: boolean }

const SOURCE_EXTENSIONS = new Set(
  `ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi rb erb rake go rs java kt kts scala groovy swift m mm c h cc cpp
  cxx hpp cs csproj fs razor cshtml xaml php ex exs heex erl hs ml clj cljs dart lua r jl zig nim sol sh bash zsh ps1 sql
  prisma proto graphql gql tf css scss sass less gradle cmake md mdx mdc rst adoc tex`.split(/\s+/),
)
const DATA_EXTENSIONS = new Set(
  `json jsonc json5 jsonl yaml yml toml ini cfg conf xml plist html htm txt csv tsv lock mod sum properties env example
  svg png jpg jpeg gif ico webp pdf ipynb snap tmpl tpl j2 hbs ejs njk mk nix bat cmd log db sqlite`.split(/\s+/),
)
const PLAIN_FILES =
  /^(?:(?:Make|Docker|Just|just|Gem|Rake|Proc|Jenkins|Caddy|Pod|Vagrant|Container)file|\.\w+(?:ignore|rc|config|attributes))$/
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|ember|angular|alpine|auth|day|pdf|p5)\.js$/i
const HOST = /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|in|me)\//
const PATTERN = /[*?{}<>|=,;"'`…%:#^\p{Cc}]|\.{3}|\$[A-Z({]|^[~@$!-]|\/\/|\(\)|(?:^|\/)path\/to\//u
const PLACEHOLDER = /(?:^|[/_.-])(?:X{3,}|x{3,}|N{2,}|YYYY\w*)(?![a-zA-Z])|Xxx/
const PLACE = /(?::~?L?|#L)(\d{1,7})(?::\d+|[-–]L?(\d{1,7}))?(?:[,/] ?~?\d+(?:[-–]\d+)?)*\+?$/
const MEMBER = /(?<=\.\w{1,10})(?:::?|#)[\p{L}_][\p{L}\w.:()[\]-]*$/u
const LONGEST_PATH = 300

export function spellingOf(word: string): Spelling | undefined {
  if (word.length > LONGEST_PATH) return undefined
  const place = PLACE.exec(word)
  const written = place ? word.slice(0, place.index) : word.replace(MEMBER, "")
  const slashed = plainPath(written)
  if (PATTERN.test(slashed) || PLACEHOLDER.test(slashed) || HOST.test(slashed) || PRODUCT.test(slashed))
    return undefined
  const path = posix.normalize(slashed).replace(/\/$/, "")
  if (!/\p{L}/u.test(path)) return undefined

  const name = posix.basename(path)
  const ending = /(?<=.\.)(?:[a-z][a-z\d]{0,9}|R)$/.exec(name)?.[0].toLowerCase() ?? ""
  const isKnown = SOURCE_EXTENSIONS.has(ending) || DATA_EXTENSIONS.has(ending) || PLAIN_FILES.test(name)
  if (!slashed.includes("/") && (!isKnown || name === "process.env")) return undefined
  const shape = slashed.endsWith("/") ? "folder" : isKnown ? "file" : "unclear"
  const last = place && /,/.test(place[0]) ? /\d+(?=\+?$)/.exec(place[0])?.[0] : place?.[2]
  const lines = place ? rangeOf(place[1], last, place[0].includes("~")) : undefined
  return { written, path, shape, extension: shape === "file" ? ending : "", lines }
}

/** One spelling for a path, however it was escaped or saved. */
export function plainPath(written: string): string {
  const unescaped = written.includes("/")
    ? written.replace(/\\(?=[_[\]])/g, "")
    : written.replace(/(?<=^[^\\]*)\\(?=_[^_])/g, "")
  return unescaped.replaceAll("\\", "/").normalize()
}

/** `UserCard`, `user-card` and `user_card` are one name. */
export function squashed(name = ""): string {
  return name.replace(/[_-]/g, "").toLowerCase()
}

export function rangeOf(first: string | undefined, last: string | undefined, isRough: boolean): LineRange {
  return { first: Number(first), last: Math.max(Number(first), Number(last ?? first)), isRough }
}

/** Code or documentation, which people write, rather than data, which a program may. */
export function isSource({ extension }: Spelling): boolean {
  return SOURCE_EXTENSIONS.has(extension)
}

export function isTest(path: string): boolean {
  return /(?:^|\/)(?:tests?|__tests__|e2e|spec|testdata|fixtures)\/|(?:^|\/)test_|[._-](?:test|spec)\.|Tests?[./]/.test(
    path,
  )
}
