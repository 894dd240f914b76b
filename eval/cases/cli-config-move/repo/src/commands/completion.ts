import { APP } from "../app"

export function completion(): void {
  console.log(`_${APP}() {
  local words="login site push completion"
  if [ "$3" = push ]; then
    words=$(jq -r '.sites | keys[]' "$HOME/.${APP}rc" 2>/dev/null)
  fi
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}
complete -F _${APP} ${APP}`)
}
