#!/bin/bash
# Usage: rehearse.sh KIT [VARIABLE=VALUE]...
# Runs `make gpu-check` as a bare machine would: in a copy of only what travels, with no network,
# and without Debian's cJSON, libtcc and OpenCL. It changes nothing outside its own namespaces.
set -euo pipefail
MOST_BYTES=$((64 << 20))

if [[ $1 == --inside ]]; then
    for library in /usr/lib/*/{libcjson.*,libtcc.*,libOpenCL.*} /usr/include/{libtcc.h,cjson/*}; do
        [[ ! -f $library || -L $library ]] || mount --bind /dev/null "$library"
    done
    exec make gpu-check REHEARSAL=yes "${@:2}"
fi

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -P -t "$copy"
mkdir "$copy/build"
cp -R "$1" "$copy/build/gpu-kit"
bytes=$(du -sb "$copy" | cut -f1)
echo "What travels takes $((bytes >> 10)) KiB, of which the kit takes $(($(du -sb "$1" | cut -f1) >> 10))."
if ((bytes >= MOST_BYTES)); then
    echo "That is more than the $((MOST_BYTES >> 20)) MiB that may travel." >&2
    exit 1
fi
cd "$copy"
unshare --map-root-user --mount --net tests/gpu/rehearse.sh --inside BUILD=build "${@:2}"
