import { expect, test } from "bun:test"
import { environmentSecrets } from "../../src/backends/program/environment.ts"
import { errorExcerpt, Secrets } from "../../src/backends/secrets.ts"

test("an error loses even a short key, and whatever looks like one, but no setting", () => {
  const keys = environmentSecrets({
    PROXY_PASSWORD: "hunt2",
    MAX_THINKING_TOKENS: "4096",
    USE_KEYRING: "true",
    LANG: "over",
  })
  expect(errorExcerpt("hunt2, Bearer abcdefghi\nand http://me:pw@host: true over 4096.", keys)).toBe(
    "[hidden], Bearer [hidden] and http://[hidden]@host: true over 4096",
  )
})

test("a finding keeps a placeholder that stands for a key", () => {
  expect(new Secrets(["ollama", "a-key-of-some-length"]).hide("ollama a-key-of-some-length")).toBe("ollama [hidden]")
})
