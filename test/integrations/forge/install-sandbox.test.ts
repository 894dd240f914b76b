import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { PROJECT } from "../../support/cli.ts"
import { makeRepo } from "../../support/repo.ts"

const BWRAP = '#!/bin/sh\n[ -e "$HOME/allowed" ]\n'

/** Runs the script on a runner of stand-in programs, where bubblewrap works only once it has an AppArmor profile. */
async function install(runner, programs) {
  const all = {
    uname: "echo Linux",
    id: "echo 1001",
    sudo: 'shift; "$@"',
    "apt-get": `[ "$1" = update ] || { echo '${BWRAP}' > "$PATH/bwrap"; /bin/chmod +x "$PATH/bwrap"; }`,
    apparmor_parser: '/bin/cat > "$HOME/allowed"',
    ...programs,
  }
  await using machine = await makeRepo({}, { git: false })
  for (const [name, body] of Object.entries(all)) {
    machine.write({ [name]: `#!/bin/sh\n${body}\n` })
    chmodSync(join(machine.root, name), 0o755)
  }
  const env = { PATH: machine.root, HOME: machine.home, RUNNER_ENVIRONMENT: runner }
  return Bun.spawnSync(["/bin/bash", join(PROJECT, "scripts/install-sandbox.sh")], { env }).exitCode
}

test.each([
  ["is installed and allowed on GitHub's runner", "github-hosted", {}, 0],
  ["is given no profile on the user's own runner", "self-hosted", {}, 1],
  ["is left alone where it works", "self-hosted", { bwrap: "true", sudo: "exit 1" }, 0],
  ["cannot be installed without root", "github-hosted", { sudo: "exit 1" }, 1],
  ["is not needed on macOS", "github-hosted", { uname: "echo Darwin", sudo: "exit 1" }, 0],
])("bubblewrap %s", async (_, runner, programs, code) => {
  expect(await install(runner, programs)).toBe(code)
})
