name: review-tui
description: Set fresh, isolated model reviewers on a pull request, and post what they find.
branding:
  icon: eye
  color: blue

inputs:
  api-key:
    description: An Anthropic API key. For another back end, leave it out and set that back end's variables with env.
    default: ""
  github-token:
    description: The token that reads the pull request and posts the review.
    default: ${{ github.token }}
  pull-request:
    description: The pull request's number. The default is that of the event.
    default: ${{ github.event.pull_request.number }}
  post:
    description: Whether to post the findings as a review. It needs the permission pull-requests write.
    default: "true"
  max-cost:
    description: The most that one review may spend, in US dollars.
    default: "3"
  args:
    description: More flags for review-tui pr, separated by spaces, such as --suggest --depth deep.
    default: ""
  fail-on-findings:
    description: Whether a blocking finding fails the step. An unfinished review always does.
    default: "true"
  require-review:
    description: Whether the step fails when the review is skipped, for lack of secrets or of files to review.
    default: "false"
  install-sandbox:
    description: Whether to install bubblewrap on a Linux runner, so that agents can run commands in the sandbox.
    default: "true"
  sarif:
    description: Whether to upload the findings to code scanning. It needs the permission security-events write.
    default: "false"

outputs:
  status:
    description: One of passed, conditional, blocked, paused, unreviewed, error and skipped.
    value: ${{ steps.review.outputs.status }}
  report:
    description: The path of the JSON report, if there is one.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - uses: oven-sh/setup-bun@v2
      with:
        bun-version: 1.5.0
    # This runs in the action's own folder, so that the pull request's settings cannot steer the install.
    - name: Install review-tui
      shell: bash
      working-directory: ${{ github.action_path }}
      run: bun install --production --frozen-lockfile
    - name: Install the sandbox
      if: ${{ inputs.install-sandbox == 'true' }}
      shell: bash
      working-directory: ${{ github.action_path }}
      run: >-
        bash scripts/install-sandbox.sh ||
        echo "::warning title=No sandbox::bubblewrap does not work on this runner, so agents will only read."
    - name: Review
      id: review
      shell: bash
      env:
        API_KEY: ${{ inputs.api-key }}
        GH_TOKEN: ${{ inputs.github-token }}
        NUMBER: ${{ inputs.pull-request }}
        POST: ${{ inputs.post }}
        MAX_COST: ${{ inputs.max-cost }}
        ARGS: ${{ inputs.args }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        REQUIRE_REVIEW: ${{ inputs.require-review }}
        SECRETS_WITHHELD: >-
          ${{ github.actor == 'dependabot[bot]' || (github.event_name == 'pull_request'
          && github.event.pull_request.head.repo.full_name != github.repository) }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
    # A repository without code scanning refuses the upload, which says nothing about the pull request.
    - name: Upload to code scanning
      if: ${{ !cancelled() && inputs.sarif == 'true' && steps.review.outputs.sarif != '' }}
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.review.outputs.sarif }}
        category: review-tui
        ref: refs/pull/${{ inputs.pull-request }}/head
        sha: ${{ steps.review.outputs.head }}
