import { shellQuote } from "../../engine/base/shell-quote.ts"
import { DEFAULT_COMMAND } from "../commands.ts"
import { type CompletedCommand, type CompletedFlag, FLAGS_WITH_VALUES, type Values } from "./model.ts"

/** The part of a specification for `_arguments` that produces the values. A single space offers nothing. */
function action({ words, paths, listing }: Values): string {
  const steps = [
    words && `compadd -- ${words.join(" ")}`,
    listing && `compadd -- $(${listing.replaceAll(":", "\\:")})`,
    paths && (paths === "files" ? "_files" : "_files -/"),
  ].filter(Boolean)
  return steps.length > 0 ? `{${steps.join("; ")}}` : " "
}

function specifications({ name, short, help, values }: CompletedFlag): string[] {
  const description = `[${help.replace(/[[\]\\:]/g, "\\$&")}]`
  // The star lets a flag be given again, as the parser does.
  if (values) return [`*--${name}=${description}:${name}:${action(values)}`]
  return [`--${name}${description}`, ...(short ? [`-${short}${description}`] : [])]
}

function arm({ name, flags, operand }: CompletedCommand): string {
  const all = [...flags.flatMap(specifications), ...(operand ? [`1:argument:${action(operand)}`] : [])]
  return `    ${name}) specs=(\n${all.map((one) => `      ${shellQuote(one)}\n`).join("")}    ) ;;`
}

/** The completion script for zsh. It works both when it is sourced and as a file named `_review-tui` on `fpath`. */
export function zshScript(commands: CompletedCommand[]): string {
  return `#compdef review-tui
# Completion of review-tui for zsh. In ~/.zshrc, after compinit: eval "$(review-tui completions zsh)"
_review-tui() {
  local command at
  local -a specs commands=(
${commands.map(({ name, summary }) => `    ${shellQuote(`${name}:${summary}`)}`).join("\n")}
  )
  for ((at = 2; at < CURRENT; at++)); do
    case $words[at] in
      ${FLAGS_WITH_VALUES.join(" | ")}) ((at++)) ;;
      -?*) ;;
      ${commands.map(({ name }) => name).join(" | ")}) command=$words[at]; words[at]=(); ((CURRENT--)); break ;;
      *) command=${DEFAULT_COMMAND}; break ;;
    esac
  done

  case \${command:-${DEFAULT_COMMAND}} in
${commands.map(arm).join("\n")}
  esac
  [[ $command ]] || specs[-1]='1:command or plan:{_describe command commands; _files}'
  # The result says whether anything was offered, so that zsh does not go on to offer it again.
  local offered=$compstate[nmatches]
  _arguments -S : $specs || ((compstate[nmatches] > offered))
}
if [[ $funcstack[1] == _review-tui ]]; then _review-tui "$@"; else compdef _review-tui review-tui; fi`
}
