#!/bin/bash
# An ordinary user, who cannot use the system's cJSON, zlib or libtcc, installs edgewise by pip from
# a git repository. The wheel that pip has built goes into a second environment. The repository is
# then removed, and the tests use both.
EDGEWISE=/ source tests/e2e/common.sh

unset MAKEFLAGS MAKELEVEL EDGEWISE_PYTHON PYTHONPATH
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
from_git="$place/from git"
from_wheel=$place/from-wheel
edgewise=$from_git/bin/edgewise
user=(env -u XDG_CACHE_HOME "HOME=$place" PATH=/usr/bin:/bin "CPATH=$place/hidden")
if ((EUID == 0)); then
    user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "${user[@]}")
fi

install_both() {
    make -C "$root" dist BUILD="$place"
    cd "$place"
    mkdir -p repository hidden/cjson
    tar -xf edgewise-*.tar.gz -C repository --strip-components=1
    echo '#error absent' | tee hidden/{libtcc.h,zlib.h,cjson/cJSON.h}
    ((EUID != 0)) || chown -R nobody .
    local git=("${user[@]}" git -C repository -c user.name=test -c user.email=test@example.invalid)
    "${git[@]}" init
    "${git[@]}" add .
    "${git[@]}" commit -m Import
    local pip=("${user[@]}" "$from_git/bin/python" -m pip --cache-dir "$place/cache")
    "${user[@]}" python3 -m venv "$from_git"
    # pip keeps the wheel of a commit that is named by its hash.
    "${pip[@]}" install --no-compile "git+file://$place/repository@$("${git[@]}" rev-parse HEAD)" \
        -r "$place/repository/tests/pip/requirements.txt"
    find cache -name 'edgewise-*.whl' -exec cp {} . ';'
    "${user[@]}" python3 -m venv --without-pip "$from_wheel"
    "${pip[@]}" --python "$from_wheel/bin/python" install --no-index --no-deps edgewise-*.whl
    rm -rf repository
}

# Not inside an `if`, where bash would ignore -e.
(
    set -e
    install_both
) >"$place/log" 2>&1
# shellcheck disable=SC2181
if (($? != 0)); then
    tail -n 40 "$place/log"
    exit 1
fi
prefix=$(echo "$from_wheel"/lib/*/site-packages/edgewise/prefix)

test_the_command_fuzzes() {
    ew 0 fuzz --cases 200 --seed 1 -j 1 --json
    json '.verdicts.pass > 150'
    ew 1 fuzz --inject mask-as-index --seed 0 --stop-at-first --cases 5000 -j 1 -o planted --json
    json '.findings | length == 1'
}

test_the_wheel_runs_the_whole_corpus() {
    exits 0 "${user[@]}" "$from_wheel/bin/edgewise" gate --corpus --json
    json ".verdicts.pass == $(find "$root/corpus" -name '*.json' -o -name '*.json.gz' | wc -l)"
}

test_the_wheel_needs_only_the_glibc_of_its_tag() {
    ldd "$prefix/bin/edgewise" | grep -vE 'vdso|ld-linux|lib[cm]\.so' >out
    [[ $(wc -l <out) == 1 ]]
    has out "libcjson.so.1 => $prefix/"
    local newest
    newest=$(objdump -T "$prefix"/{bin,lib}/* | grep -oE 'GLIBC_2\.[0-9]+' | sort -V | tail -n 1)
    ls "$place"/edgewise-*-py3-none-manylinux_2_"${newest#*.}_$(uname -m)".whl
}

test_the_package_has_the_version_of_the_program() {
    exits 0 "$from_wheel/bin/python" -m edgewise --version
    ls "$from_wheel/lib/"*"/site-packages/$(tr ' ' - <out).dist-info/licenses/LICENSE"
}

test_the_wheel_has_what_the_licences_ask_for() {
    cp -a "$prefix" copy
    cd copy/third-party
    [[ ! -e DO-NOT-DISTRIBUTE ]]
    has LGPL-2.1 "GNU LESSER GENERAL PUBLIC LICENSE"
    has libtcc-dev.copyright Bellard
    has libcjson1.copyright Gamble
    has zlib1g.copyright Adler
    grep -qxF "Version: $(sed -n 's/^tcc=//p' versions)" libtcc-source/*.dsc
    tar -tf libtcc-source/*.orig.tar.* | grep -q 'libtcc\.c$'
}

test_the_program_can_be_linked_with_another_libtcc() {
    cp -a "$prefix" copy
    nm -u copy/third-party/edgewise.o | sed -nE 's/.* (tcc_\w+)$/void *\1(void) { return 0; }/p' >mine.c
    cc -c mine.c
    ar rc libtcc.a mine.o
    exits 0 sh copy/third-party/relink libtcc.a
    exits 0 copy/bin/edgewise replay "$founding" -b reference
    ! copy/bin/edgewise replay "$founding" -b cpu >out 2>&1 || fail "it has the old libtcc"
    has out "libtcc: the program could not be loaded"
}

test_the_environments_compiler_needs_no_setup() {
    ew 0 backends --json
    json "map({(.name): .}) | add | .onnxruntime.python == \"$from_git/bin/python\" and
        .onnxruntime.environment == \"own\" and .openvino.available == false"
    ew 0 gate "$founding/mask-read.json" -b onnxruntime
    # The older release that is installed there has a bug that the pinned one has not.
    ew 1 replay "$root/corpus/live/onnxruntime.empty-sum-negative-axis.json" -b onnxruntime
    ew 0 fuzz -b onnxruntime --ops neg,abs --dtypes float32 --cases 20 --seed 1 -j 1
    EDGEWISE_PYTHON='' ew 2 replay "$founding" -b onnxruntime
    has err "edgewise setup onnxruntime"
}

test_the_api_and_the_plugin() {
    cp "$root"/tests/pip/test_*.py .
    exits 0 "$from_git/bin/python" -m pytest -q --basetemp temp
}

run_tests
