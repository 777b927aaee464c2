# shellcheck shell=bash
# Sourced by each test of the engines, which `make test-engines` has built beside edgewise.
# shellcheck source=tests/e2e/common.sh
. tests/e2e/common.sh

# shellcheck disable=SC2034 # for the tests
built=$(dirname "$edgewise")
# shellcheck disable=SC2034
engines=(libfuzzer afl)

count_files() {
    find "$1" -type f | wc -l
}
