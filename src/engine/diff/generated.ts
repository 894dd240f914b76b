import { existsSync } from "node:fs"
import { basename, join } from "node:path"

/** Lock files are known by their whole names, since people also write files such as `thread-lock.yml`. */
const LOCK_FILES = new Set(
  `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock go.sum
  go.work.sum Gopkg.lock glide.lock Gemfile.lock gems.locked composer.lock symfony.lock poetry.lock Pipfile.lock uv.lock
  pdm.lock pixi.lock pylock.toml conda-lock.yml requirements.lock requirements-dev.lock Podfile.lock Package.resolved
  Cartfile.resolved pubspec.lock mix.lock rebar.lock flake.lock devbox.lock devenv.lock mise.lock packages.lock.json
  project.lock.json paket.lock gradle.lockfile buildscript-gradle.lockfile settings-gradle.lockfile MODULE.bazel.lock
  .terraform.lock.hcl Chart.lock conan.lock renv.lock shard.lock stack.yaml.lock buf.lock Berksfile.lock
  Brewfile.lock.json lazy-lock.json devcontainer-lock.json`.split(/\s+/),
)
const GENERATED_FOLDER = /(^|\/)(node_modules|__pycache__|__generated__|\.venv)\//
const GENERATED_NAME = /(\.min\.(js|css)|\.(js|css|mjs|ts)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.pyi?|\.generated\.\w+)$/
const BUNDLED = /^(|.*?\/)dist\/.*\.([cm]?js|css|html|d\.[cm]?ts)$/

const HEADER_LINES = 5
const COMMENT = /^\s*(\/[/*]|[#*;%]|<!--|--|"""|\(\*|\{-)/
/** A header says that the file itself is generated. A remark about a generated id or key does not count. */
const GENERATED_MARK =
  /^\W*@generated\b|(^\W*|\b(code|file)\s+(is\s+|was\s+|has been\s+)?)((auto|automatically|machine)[- ]?)?generated\b.*\bdo not edit\b/i

/** Says whether a path names a lock file or a generated file. */
export function whyGeneratedByName(root: string, path: string): string | undefined {
  if (LOCK_FILES.has(basename(path))) return "lock file"
  return GENERATED_FOLDER.test(path) || GENERATED_NAME.test(path) || isBundled(root, path) ? "generated" : undefined
}

/** Whether a file is a bundler's output. Only a package's `dist` counts, as the name may also mean "distributions". */
function isBundled(root: string, path: string): boolean {
  const parent = BUNDLED.exec(path)?.[1]
  return parent === "" || (parent !== undefined && existsSync(join(root, parent, "package.json")))
}

/** Whether a comment at the top of a file says that it is generated. */
export function hasGeneratedHeader(text: string): boolean {
  const header = text.slice(0, 1000).split("\n", HEADER_LINES)
  return header.some((line) => COMMENT.test(line) && GENERATED_MARK.test(line))
}
