/** The syntax grammars, by file extension or whole file name. Each is loaded when a file first needs it. */
const GRAMMARS: Record<string, () => unknown> = {
  "ts tsx mts cts": () => require("highlight.js/lib/languages/typescript"),
  "js jsx mjs cjs": () => require("highlight.js/lib/languages/javascript"),
  "py pyi": () => require("highlight.js/lib/languages/python"),
  go: () => require("highlight.js/lib/languages/go"),
  rs: () => require("highlight.js/lib/languages/rust"),
  java: () => require("highlight.js/lib/languages/java"),
  "kt kts": () => require("highlight.js/lib/languages/kotlin"),
  "scala sbt": () => require("highlight.js/lib/languages/scala"),
  swift: () => require("highlight.js/lib/languages/swift"),
  "m mm": () => require("highlight.js/lib/languages/objectivec"),
  "c h cc cpp cxx hpp": () => require("highlight.js/lib/languages/cpp"),
  cs: () => require("highlight.js/lib/languages/csharp"),
  "rb rake gemfile": () => require("highlight.js/lib/languages/ruby"),
  php: () => require("highlight.js/lib/languages/php"),
  "ex exs": () => require("highlight.js/lib/languages/elixir"),
  hs: () => require("highlight.js/lib/languages/haskell"),
  dart: () => require("highlight.js/lib/languages/dart"),
  lua: () => require("highlight.js/lib/languages/lua"),
  r: () => require("highlight.js/lib/languages/r"),
  "sh bash zsh": () => require("highlight.js/lib/languages/bash"),
  sql: () => require("highlight.js/lib/languages/sql"),
  "json jsonc": () => require("highlight.js/lib/languages/json"),
  "yml yaml": () => require("highlight.js/lib/languages/yaml"),
  "toml ini cfg": () => require("highlight.js/lib/languages/ini"),
  "html xml svg vue svelte": () => require("highlight.js/lib/languages/xml"),
  "css scss less": () => require("highlight.js/lib/languages/scss"),
  "md markdown": () => require("highlight.js/lib/languages/markdown"),
  proto: () => require("highlight.js/lib/languages/protobuf"),
  "graphql gql": () => require("highlight.js/lib/languages/graphql"),
  dockerfile: () => require("highlight.js/lib/languages/dockerfile"),
  "makefile mk": () => require("highlight.js/lib/languages/makefile"),
}

export function grammarOf(path: string): { name: string; load(): unknown } | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? ""
  const [name, load] = Object.entries(GRAMMARS).find(([endings]) => endings.split(" ").includes(ending)) ?? []
  return name && load ? { name, load } : undefined
}
