#!/bin/bash
# edgewise is built from its tarball and installed, the sources are removed, and an ordinary user
# runs it. The tests of uninstalling work on copies.
source tests/e2e/common.sh

unset MAKEFLAGS MAKELEVEL
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
chmod 755 "$place"
prefix="$place/it's a prefix"

install_from_tarball() {
    make -C "$root" dist BUILD="$place/first"
    cd "$place"
    # What root installs must be readable, however private root keeps its own files.
    umask 077
    tar -xf first/edgewise-*.tar.gz
    cd edgewise-*/
    make dist BUILD="$place/second"
    make -j"${BUILD_JOBS:-$(nproc)}" install PREFIX="$prefix" DESTDIR=
    # As if libtcc had never been installed.
    mkdir hidden
    echo '#error absent' >hidden/libtcc.h
    make install PREFIX=/opt/edgewise DESTDIR="$place/staged" CPPFLAGS=-Ihidden
    cd ..
    rm -r edgewise-*/
}

# Not inside an `if`, where bash would ignore -e.
(
    set -e
    install_from_tarball
) >"$place/log" 2>&1
# shellcheck disable=SC2181
if (($? != 0)); then
    tail -n 40 "$place/log"
    exit 1
fi

# Goes to a fresh home, as a user who is not root and who has only edgewise on top of the system.
become_user() {
    cd "$(mktemp -d -p "$place")" || exit
    user=(env -u XDG_CACHE_HOME "HOME=$PWD" "PATH=$prefix/bin:/usr/bin:/bin")
    if ((EUID == 0)); then
        chown nobody .
        user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "${user[@]}")
    fi
}

# Usage: as_user CODE COMMAND...
as_user() {
    exits "$1" "${user[@]}" "${@:2}"
}

test_the_tarball_packs_itself_to_the_same_bytes() {
    cmp "$place"/first/edgewise-*.tar.gz "$place"/second/edgewise-*.tar.gz
}

test_the_gate_finds_the_stored_corpus() {
    become_user
    as_user 0 id -u
    [[ $(cat out) != 0 ]]
    local count
    count=$(find "$root/corpus" -name '*.json' -o -name '*.json.gz' | wc -l)
    ln -s "$prefix/bin/edgewise" linked
    as_user 0 ./linked gate --corpus --json
    json ".verdicts.pass == $count"
}

test_known_issues_outlive_the_place_of_the_installation() {
    become_user
    local flags=(gate --corpus --inject mask-as-index --known a.known)
    as_user 0 edgewise "${flags[@]}" --update-known
    has a.known ' @corpus/founding/mask-read.json '
    cp -a "$prefix" moved
    as_user 0 moved/bin/edgewise "${flags[@]}"
}

test_every_engine_finds_its_fuzz_target() {
    become_user
    local engine
    for engine in random libfuzzer afl; do
        as_user 1 edgewise fuzz --seed 0 --engine $engine --inject mask-as-index --stop-at-first --time 5m \
            -j 1 -o $engine --json
        json '.findings | length > 0'
    done
}

test_a_python_worker_runs() {
    become_user
    as_user 0 edgewise setup onnxruntime
    as_user 0 edgewise gate "$prefix/share/edgewise/corpus/founding/mask-read.json" -b onnxruntime
}

test_the_manuals_are_in_place() {
    become_user
    as_user 0 cat "$prefix"/share/{man/man1/edgewise.1,bash-completion/completions/edgewise} \
        "$prefix"/share/{zsh/site-functions/_edgewise,fish/vendor_completions.d/edgewise.fish} \
        "$prefix"/share/doc/edgewise/docs/gate.md "$prefix"/include/edgewise_plugin.h
}

test_a_missing_library_only_disables_its_backends() {
    become_user
    local lean=$place/staged/opt/edgewise/bin/edgewise
    as_user 0 "$lean" backends --json
    json 'map({(.name): .}) | add | .reference.available and
        ([.cpu, .opencl] | all(.available == false and (.reason | contains("libtcc"))))'
    as_user 2 "$lean" gate --corpus
    has err libtcc-dev
    as_user 0 cc -shared -fPIC -I "$prefix/include" -o mine.so \
        "$prefix/share/doc/edgewise/docs/examples/mine.c" -lm
    as_user 0 "$lean" gate "$prefix/share/edgewise/corpus/conformance/abs.plain.json.gz" \
        -b reference -b ./mine.so
}

test_uninstall_removes_its_own_files_and_no_others() {
    mkdir staged
    cp -a "$prefix" staged/usr
    touch staged/usr/bin/other staged/usr/share/edgewise/corpus/mine.json
    for _ in once twice; do
        exits 0 make -C "$root" uninstall PREFIX=/usr DESTDIR="$PWD/staged"
    done
    [[ $(find staged -type f | sort | xargs) == \
        "staged/usr/bin/other staged/usr/share/edgewise/corpus/mine.json" ]]
    [[ $(find staged -name '*edgewise*') == staged/usr/share/edgewise ]]
}

test_an_upgrade_leaves_no_file_of_the_old_release() {
    mkdir -p old/share/edgewise/corpus new/bin
    touch old/share/edgewise/corpus/withdrawn.json new/bin/edgewise
    # shellcheck disable=SC2088 # as make passes it on
    local install=(env "HOME=$PWD" 'PREFIX=~/usr' DESTDIR= "$root/scripts/install-tree")
    exits 0 "${install[@]}" old
    [[ -e usr/share/edgewise/corpus/withdrawn.json ]]
    exits 0 "${install[@]}" new
    [[ -e usr/bin/edgewise && ! -e usr/share/edgewise/corpus ]]
}

run_tests
