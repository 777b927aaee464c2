#!/bin/bash
# Prints the path of a pinned NVRTC, after installing NVIDIA's wheel if it is missing.
set -euo pipefail
version=13.0.88
folder=${XDG_CACHE_HOME:-$HOME/.cache}/edgewise/nvrtc-$version

if [[ ! -e $folder/ready ]]; then
    echo "Installing NVRTC into $folder"
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --only-binary=:all: --no-deps \
        --target "$folder/wheel" "nvidia-cuda-nvrtc==$version"
    touch "$folder/ready"
fi >&2
echo "$folder/wheel/nvidia/cu13/lib/libnvrtc.so.13"
