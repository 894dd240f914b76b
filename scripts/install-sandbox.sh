#!/usr/bin/env bash
# Makes the sandbox work on a Linux CI runner, where it can. It exits 1 if it cannot, and never asks for a password.
set -u
[ "$(uname)" = Linux ] || exit 0

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }
works() { bwrap --unshare-all --ro-bind / / true 2> /dev/null; }

if ! command -v bwrap > /dev/null && command -v apt-get > /dev/null; then
  as_root apt-get update -qq
  as_root apt-get install -y -qq bubblewrap
fi
works && exit 0

# Ubuntu 24.04 lets only programs with an AppArmor profile make user namespaces. The profile is loaded only on GitHub's
# own runners, which are thrown away after the job. On any other machine that is the owner's decision.
if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ] && command -v bwrap > /dev/null; then
  as_root apparmor_parser --replace --skip-cache << PROFILE
abi <abi/4.0>,
profile bwrap $(command -v bwrap) flags=(unconfined) {
  userns,
}
PROFILE
fi
works || exit 1
