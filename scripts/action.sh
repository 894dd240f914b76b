#!/usr/bin/env bash
# The Review step of action.yml, which sets the variables that are used here.
set -uo pipefail

review_tui="$GITHUB_ACTION_PATH/src/main.ts"
folder=$(mktemp -d "$RUNNER_TEMP/review-tui.XXXXXX")

output() { echo "$1=$2" >> "$GITHUB_OUTPUT"; }
field() { (cd "$folder" && bun --print "require('./report.json').$1"); }

skip() {
  output status skipped
  echo "::warning title=Not reviewed::$1"
  echo "**Not reviewed.** $1" >> "$GITHUB_STEP_SUMMARY"
  if [ "$REQUIRE_REVIEW" = true ]; then exit 1; else exit 0; fi
}

if [ -z "$NUMBER" ]; then
  echo "::error::This event has no pull request. Run on pull_request, or set the input pull-request."
  exit 2
fi
if [ -n "$API_KEY" ]; then export ANTHROPIC_API_KEY="$API_KEY"; fi
read -r -d '' -a flags <<< "$ARGS"
if [ "$POST" = true ]; then flags+=(--post); fi

# Anywhere else a missing key is a mistake, and the review below fails for it.
if [ "$SECRETS_WITHHELD" = true ] && [ -z "$API_KEY" ] && ! "$review_tui" doctor > /dev/null 2>&1; then
  skip "No model is available: GitHub gives no Actions secrets to a pull request from a fork or from Dependabot."
fi

# The progress quotes the pull request and the models, so the runner must not read workflow commands in it.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
"$review_tui" pr "$NUMBER" --json --max-cost "$MAX_COST" ${flags[@]+"${flags[@]}"} 2>&1 > "$folder/report.json" |
  tee "$folder/log"
code=${PIPESTATUS[0]}
echo "::$resume::"

if [ ! -s "$folder/report.json" ]; then
  if grep -q '^review-tui: There is nothing to review' "$folder/log"; then
    skip "No changed file can be reviewed. Lock files, binary files and generated files are left out."
  fi
  output status error
  exit "$code"
fi

run=$(field run)
status=$(field status)
output status "$status"
output report "$folder/report.json"
"$review_tui" report "$run" --format markdown >> "$GITHUB_STEP_SUMMARY"

# An unfinished review is not uploaded, since it would close the alerts of the last one.
case "$status" in passed | conditional | blocked)
  "$review_tui" report "$run" --format sarif > "$folder/review.sarif"
  output sarif "$folder/review.sarif"
  output head "$(field target.pull.head)"
  ;;
esac

if [ "$code" = 1 ] && [ "$FAIL_ON_FINDINGS" = false ]; then exit 0; fi
exit "$code"
