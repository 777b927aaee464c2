#!/bin/bash
# report.html in headless Chromium. frame.html shows the report at a given width, and inspect.js
# tries it out there. Screenshots go to the folder SCREENSHOTS, if that is set.
source tests/e2e/common.sh
source tests/e2e/hostile.sh
source tests/e2e/many_findings.sh

# Usage: browse WIDTH light|dark FLAG...; on the report in `night`. No name resolves, so the browser
# reaches nothing. Its own sandbox cannot start as root, or in most containers.
browse() {
    local scheme=1
    [[ $2 == light ]] || scheme=0
    cp "$root"/tests/browser/{frame.html,*.js} .
    HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --hide-scrollbars \
        --disable-background-networking --disable-component-update --no-proxy-server \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" \
        --allow-file-access-from-files --virtual-time-budget=20000 \
        --blink-settings=preferredColorScheme=$scheme "${@:4}" \
        "file://$PWD/frame.html?width=$1&scheme=$2&task=$3" 2>err
}

# Usage: inspect WIDTH light|dark TASK
inspect() {
    browse "$@" --window-size=1300,900 --dump-dom | sed -n 's/.*<output>\(.*\)<\/output>.*/\1/p' >out
    [[ $(<out) == "all is well" ]] || fail "at $1 px, $2:"
}

# A finding that is fixed, and one that is new.
two_nights() {
    ew 1 fuzz --seed 0 --inject mask-as-index --cases 60 --no-steer -j 1 -o night
    ew 1 fuzz --seed 0 --inject empty-write-last-index --cases 300 --no-steer -j 1 -o night --json
}

test_the_report_works_in_light_dark_and_narrow() {
    two_nights
    ew 0 report night
    local view width scheme
    for view in "1100 light" "1100 dark" "360 light"; do
        read -r width scheme <<<"$view"
        inspect "$width" "$scheme" use
        [[ -n ${SCREENSHOTS:-} ]] || continue
        mkdir -p "$SCREENSHOTS"
        browse "$width" "$scheme" pose --window-size="$width,3600" \
            --screenshot="$SCREENSHOTS/$scheme-$width.png"
    done
}

test_200_findings_can_be_filtered_and_are_readable_without_scripts() {
    two_nights
    make_many night "$(jq -r '.findings[] | select(.status == "new").id' out)" 200
    ew 0 report night
    inspect 1100 light filter
    inspect 360 dark filter
    inspect 360 light scriptless
}

test_markup_in_a_finding_is_shown_and_not_obeyed() {
    two_nights
    make_hostile night
    ew 0 report night
    inspect 360 light distrust
}

run_tests
