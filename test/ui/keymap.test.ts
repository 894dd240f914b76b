import { expect, test } from "bun:test"
import { KEYS_DOC, keysDoc } from "../../scripts/keys-doc.ts"
import { bindingsOn } from "../../src/ui/keys/keymap.ts"
import { SCREENS } from "../../src/ui/state/view.ts"

test("docs/keys.md is what the keymap gives", async () => {
  expect(await Bun.file(KEYS_DOC).text()).toBe(keysDoc())
})

test.each([...SCREENS])("no key has two meanings on the %s screen", (screen) => {
  const keys = bindingsOn(screen).flatMap((binding) => binding.keys)
  expect(keys).toEqual([...new Set(keys)])
})
