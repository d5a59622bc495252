# What the reports for GitHub and for GitLab share. docs/ci.md explains the variables.
# shellcheck shell=bash
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
saved=$scratch/report.faultline
markdown=$scratch/report.md
arguments=()
[ -z "${FAULTLINE_PAGE:-}" ] || export FAULTLINE_URL=$FAULTLINE_PAGE

# add_each PREFIX LINES: an argument for each line that is not blank.
add_each() {
    local line
    while IFS=$' \t\r' read -r line; do
        [ -z "$line" ] || arguments+=("$1$line")
    done <<<"$2"
}

# analyse RUN: reads $FAULTLINE_LOGS, or else the failed jobs of that run, once.
# Leaves $saved and $markdown if anything failed. Sets $status to 2 if something could not be read.
analyse() {
    add_each --known= "${FAULTLINE_KNOWN:-}"
    add_each --rules= "${FAULTLINE_RULES:-}"
    add_each --mask= "${FAULTLINE_MASK:-}"
    [ -z "${FAULTLINE_LOGS:-}" ] || add_each --exit-status= "${FAULTLINE_EXIT_STATUS:-}"
    arguments+=(--)
    add_each "" "${FAULTLINE_LOGS:-$1}"
    status=0
    faultline --markdown --save "$saved" "${arguments[@]}" >"$markdown" || status=$?
    case ${FAULTLINE_LOGS:+${FAULTLINE_EXIT_STATUS:-}} in success | 0) : >"$markdown" ;; esac
}

has_report() { [ -s "$markdown" ]; }

request() { curl --fail --silent --show-error --max-time 60 --header "@$scratch/headers" "$@"; }

# update_comment LIST ITEMS METHOD NAME: keeps one comment of this NAME up to date.
# LIST is the address of the comments. One of them is changed with METHOD, at ITEMS/ID.
update_comment() {
    local mark="<!-- faultline: ${4//[->]/_} -->" page=0 comments id="" text=$markdown
    while [ -z "$id" ]; do
        page=$((page + 1))
        comments=$(request "$1?per_page=100&page=$page") || return
        id=$(jq -j --arg mark "$mark" 'first(.[] | select(.body | startswith($mark)) | .id)' <<<"$comments") || return
        [ "$(jq -j length <<<"$comments")" = 100 ] || break
    done
    if ! has_report; then
        [ -n "$id" ] && [ "$status" = 0 ] || return 0
        text=$scratch/passed.md
        echo "Nothing has failed in the latest run." >"$text"
    fi
    jq --raw-input --slurp --arg mark "$mark" '{body: ($mark + "\n" + .)}' "$text" >"$scratch/comment.json"
    local target=("$1")
    [ -z "$id" ] || target=(--request "$3" "$2/$id")
    request --header "Content-Type: application/json" --data-binary "@$scratch/comment.json" "${target[@]}" >/dev/null
}

# comment TOKEN ARGUMENT...: as update_comment. A comment that cannot be written fails no job.
comment() {
    [ "${FAULTLINE_COMMENT:-true}" = true ] || return 0
    # In a file, since other processes can read a command's arguments.
    echo "Authorization: Bearer $1" >"$scratch/headers"
    shift
    update_comment "$@" || echo "Faultline could not write its comment. Its token must be allowed to; a fork's is not." >&2
}
