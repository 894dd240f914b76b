const WRAPPED = /^\S*\/(?:ba|z|da)?sh -l?c ((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+)$/s
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs

/** Codex reports `/bin/bash -c 'ls src'` where the agent asked for, and will cite, `ls src`. */
export function unwrapped(command: string): string {
  const word = command.match(WRAPPED)?.[1]
  return word?.replace(QUOTED, (_, single, double, escaped) => single ?? escaped ?? unescaped(double)) ?? command
}

const unescaped = (text: string): string => text.replace(/\\([$`"\\])/g, "$1")
