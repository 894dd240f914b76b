import { shellQuote } from "../../engine/base/shell-quote.ts"
import { DEFAULT_COMMAND } from "../commands.ts"
import { type CompletedCommand, FLAGS_WITH_VALUES, type Values } from "./model.ts"

function assignments({ words, paths, listing }: Values): string {
  return [
    words && `words=${shellQuote(words.join(" "))}`,
    paths && `paths="${paths === "files" ? "file" : "directory"}"`,
    listing && `words="$words $(${listing})"`,
  ]
    .filter(Boolean)
    .join("; ")
}

/** The arms of the script's `case`, which tests the command, a colon, and what is being typed. */
function arms({ name, flags, operand }: CompletedCommand): string[] {
  const cases: [string, Values | undefined][] = [
    ["flag", { words: flags.map((flag) => `--${flag.name}`) }],
    ["operand", operand],
    ...flags.map((flag): [string, Values | undefined] => [`--${flag.name}`, flag.values]),
  ]
  return cases.flatMap(([typed, values = {}]) => {
    const body = assignments(values)
    return body ? `    ${name}:${typed}) ${body} ;;` : []
  })
}

/** The completion script for bash. It needs no bash-completion package, and no feature that macOS's bash 3.2 lacks. */
export function bashScript(commands: CompletedCommand[]): string {
  return `# Completion of review-tui for bash. In ~/.bashrc: eval "$(review-tui completions bash)"
_review_tui() {
  local commands=${shellQuote(commands.map(({ name }) => name).join(" "))}
  local current=\${COMP_WORDS[COMP_CWORD]} command='' typed=operand flag='' words='' paths='' word at
  for ((at = 1; at < COMP_CWORD; at++)); do
    word=\${COMP_WORDS[at]}
    # Bash splits --flag=value into three words.
    if [[ $word == = ]]; then continue; fi
    if [[ $flag ]]; then flag=''; continue; fi
    case $word in
      ${FLAGS_WITH_VALUES.join(" | ")}) flag=$word ;;
      -?*) ;;
      *) if [[ -z $command && " $commands " == *" $word "* ]]; then command=$word
         else command=\${command:-${DEFAULT_COMMAND}} typed=nothing; fi ;;
    esac
  done
  if [[ $flag ]]; then typed=$flag current=\${current#=}
  elif [[ $current == -* ]]; then typed=flag
  elif [[ -z $command ]]; then words=$commands; fi

  case \${command:-${DEFAULT_COMMAND}}:$typed in
${commands.flatMap(arms).join("\n")}
  esac

  COMPREPLY=()
  if [[ $paths ]]; then
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -A "$paths" -- "$current")
  fi
  if [[ \${#COMPREPLY[@]} == 0 ]]; then compopt +o filenames 2>/dev/null; fi
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(IFS=$' \\n' compgen -W "$words" -- "$current")
}
complete -o filenames -F _review_tui review-tui`
}
