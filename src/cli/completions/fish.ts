import { DEFAULT_COMMAND } from "../commands.ts"
import { type CompletedCommand, FLAGS_WITH_VALUES, type Values } from "./model.ts"

/** Quotes a word for fish, where a backslash is an escape even inside single quotes. */
const quote = (word: string): string => `'${word.replace(/['\\]/g, "\\$&")}'`

function options({ words = [], paths, listing }: Values): string {
  const offered = [...words, listing && `(${listing})`, paths === "folders" && "(__fish_complete_directories)"]
  const list = offered.filter(Boolean).join(" ")
  return `${paths === "files" ? " -F" : " -f"}${list && ` -a ${quote(list)}`}`
}

function rules({ name, summary, flags, operand }: CompletedCommand): string[] {
  return [
    `-n '__review_tui_at command' -a ${name} -d ${quote(summary)}`,
    ...(operand ? [`-n '__review_tui_at operand ${name}'${options(operand)}`] : []),
    ...flags.map(({ name: flag, short, help, values }) => {
      const value = values ? ` -r${options(values)}` : ""
      return `-n '__review_tui_at flag ${name}' -l ${flag}${short ? ` -s ${short}` : ""}${value} -d ${quote(help)}`
    }),
  ]
}

/** The completion script for fish. */
export function fishScript(commands: CompletedCommand[]): string {
  return `# Completion of review-tui for fish. In ~/.config/fish/config.fish: review-tui completions fish | source
# Succeeds if the cursor is where the command may stand, or a flag or the operand of the given command.
function __review_tui_at -a place wanted
    set -l given
    set -l is_value false
    for word in (commandline -opc)[2..-1]
        if $is_value
            set is_value false
        else if contains -- $word ${FLAGS_WITH_VALUES.join(" ")}
            set is_value true
        else if not string match -qr -- '^-.' $word
            set -a given $word
        end
    end
    set -l command ${DEFAULT_COMMAND}
    set -l operands $given
    if contains -- "$given[1]" ${commands.map(({ name }) => name).join(" ")}
        set command $given[1]
        set -e operands[1]
    end
    switch $place
        case command
            not $is_value; and not set -q given[1]
        case operand
            not $is_value; and not set -q operands[1]; and test $command = $wanted
            and not string match -q -- '-*' (commandline -ct)
        case flag
            test $command = $wanted
    end
end

complete -c review-tui -e
complete -c review-tui -f
${commands
  .flatMap(rules)
  .map((rule) => `complete -c review-tui ${rule}`)
  .join("\n")}`
}
