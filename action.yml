name: Faultline
description: Says what really failed, in the job summary, on the lines of source and in one pull-request comment
branding:
  icon: activity
  color: red

inputs:
  logs:
    description: Files, folders or addresses to read, one a line. By default, the failed jobs of this run.
  exit-status:
    description: How the job that wrote `logs` ended
    default: ${{ job.status }}
  known:
    description: Known issues, one file or address a line. A repository's address gives its issues.
  rules:
    description: Problem matchers for your own tools, one file a line
  mask:
    description: Secrets that the logs might hold, one a line
  page:
    description: The address of the Faultline page that links open
  comment:
    description: Whether to comment on the pull request
    default: "true"
  token:
    description: Reads the jobs' logs, and writes the comment
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Get the command
      shell: bash
      env:
        FAULTLINE_RELEASES: https://github.com/${{ github.action_repository }}/releases
      run: |
        "$GITHUB_ACTION_PATH/ci/install" "$RUNNER_TEMP/faultline-command" >> "$GITHUB_PATH"
    - name: Say what failed
      shell: bash
      env:
        FAULTLINE_LOGS: ${{ inputs.logs }}
        FAULTLINE_EXIT_STATUS: ${{ inputs.exit-status }}
        FAULTLINE_KNOWN: ${{ inputs.known }}
        FAULTLINE_RULES: ${{ inputs.rules }}
        FAULTLINE_MASK: ${{ inputs.mask }}
        FAULTLINE_PAGE: ${{ inputs.page }}
        FAULTLINE_COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "$GITHUB_ACTION_PATH/ci/github"
