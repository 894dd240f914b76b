import { nearest } from "../engine/base/text/edit-distance.ts"

export interface Flag<Value> {
  help: string
  short?: string
  /** The value's placeholder in the help. A flag that takes no value has none. */
  placeholder?: string
  /** Completes the error message "--flag needs ...". */
  needs: string
  /** Parses the value, or returns undefined if it is invalid. `earlier` is the value so far of a repeated flag. */
  read(text: string, earlier: Value | undefined): Value | undefined
  suggest?(text: string): string | undefined
}

export function toggle(help: string, short?: string): Flag<true> {
  return { help, short, needs: "no value", read: () => true }
}

export function text(placeholder: string, needs: string, help: string): Flag<string> {
  return { help, placeholder, needs, read: (value) => (value.trim() ? value : undefined) }
}

export function repeated(placeholder: string, needs: string, help: string): Flag<string[]> {
  return { help, placeholder, needs, read: (value, earlier = []) => (value.trim() ? [...earlier, value] : undefined) }
}

export function globs(help: string): Flag<string[]> {
  const flag = repeated("GLOB", 'a glob such as "src/**", from the repository\'s root and with no "!" in front', help)
  return { ...flag, read: (value, earlier) => (/^(!|\.\.\/)/.test(value) ? undefined : flag.read(value, earlier)) }
}

export function names(help: string): Flag<string[]> {
  return {
    help,
    placeholder: "A,B",
    needs: "names with commas between them",
    read(value, earlier = []) {
      const given = value.match(/[^,\s]+/g)
      return given ? [...new Set([...earlier, ...given])] : undefined
    },
  }
}

export function choice<const Option extends string>(options: readonly Option[], help: string): Flag<Option> {
  return {
    help,
    placeholder: options.join("|"),
    needs: options.length === 1 ? `${options[0]}` : `one of ${options.join(", ")}`,
    read: (value) => options.find((option) => option === value.toLowerCase()),
    suggest: (value) => nearest(value, options),
  }
}

export function wholeNumber(help: string): Flag<number> {
  return { help, placeholder: "N", needs: "a whole number from 1 up", read: (value) => positive(value, /^\d+$/) }
}

export function amount(help: string): Flag<number> {
  return {
    help,
    placeholder: "USD",
    needs: "an amount of dollars above 0, such as 2.50",
    read: (value) => positive(value.replace(/^\$/, ""), /^(\d+\.?\d*|\.\d+)$/),
  }
}

export function seconds(help: string): Flag<number> {
  return {
    help,
    placeholder: "SECONDS",
    needs: "a number of seconds",
    read: (value) => (/^\d{1,6}(\.\d+)?$/.test(value) ? Number(value) : undefined),
  }
}

export function days(help: string): Flag<number> {
  const read = (value: string): number | undefined =>
    /^\d{1,5}d?$/.test(value) ? Number.parseInt(value, 10) : undefined
  return { help, placeholder: "DAYS", needs: "a whole number of days", read }
}

function positive(value: string, form: RegExp): number | undefined {
  const number = Number(value)
  return form.test(value) && number > 0 && number <= Number.MAX_SAFE_INTEGER ? number : undefined
}
