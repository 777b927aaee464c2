#!/bin/bash
# Usage: build-kit.sh FOLDER
# Makes FOLDER an installation of edgewise that needs no Debian package, unless it is one of these
# sources already. A copy does not keep the times of files, so their contents decide.
set -euo pipefail
kit=$1
digest=$(find corpus oracles generators backends reports harness -type f ! -name '*.pyc' -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
[[ ! -e $kit/sources || $(<"$kit/sources") != "$digest" ]] || exit 0

echo "Building $kit, which is missing or was made from other sources"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if ! scripts/build-for-wheel "$work"; then
    echo "Run \`make gpu-kit\` on a machine with a network and apt, and bring $kit along." >&2
    exit 2
fi
echo "$digest" >"$work/prefix/sources"
rm -rf "$kit"
mkdir -p "$(dirname "$kit")"
mv "$work/prefix" "$kit"
