name: gitvow verify
description: Fail a pull request unless a person accepted or approved every flagged change in it.
branding:
  icon: check-circle
  color: purple

inputs:
  base:
    description: The branch or commit whose policy applies. By default, the branch that the pull request or merge group is bound for.
    default: ""
  head:
    description: The last commit to check. By default, the head of the pull request or merge group.
    default: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha || github.sha }}
  target:
    description: The branch to be merged into. If it is a production branch, scoped accepts must cover it.
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
  agents-only:
    description: Check only the commits that agents made.
    default: "false"
  allow-unsealed:
    description: Count accepts that have no seal, such as the Python gitvow's.
    default: "false"
  providers:
    description: Also run the base's providers.
    default: "false"
  org-policy:
    description: The file that holds the organisation's policy. Check it out from a repository of its own.
    default: ""
  warn-only:
    description: Annotate what is not settled, but never fail.
    default: "false"
  token:
    description: Reads the pull requests, their reviewed commits and the repository's squash setting.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - name: Build gitvow
      shell: bash
      run: |
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/gitvow-bin/" ./cmd/gitvow
        echo "$RUNNER_TEMP/gitvow-bin" >>"$GITHUB_PATH"
    - name: Verify
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/verify.sh"
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        TARGET: ${{ inputs.target }}
        AGENTS_ONLY: ${{ inputs.agents-only }}
        ALLOW_UNSEALED: ${{ inputs.allow-unsealed }}
        PROVIDERS: ${{ inputs.providers }}
        ORG_POLICY: ${{ inputs.org-policy }}
        WARN_ONLY: ${{ inputs.warn-only }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
        QUEUE: ${{ github.event.merge_group.base_ref }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
