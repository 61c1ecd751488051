#!/bin/sh
# Usage: build.sh SOURCE OUTPUT COMPILER [MESON OPTIONS]
set -eu
source=$1
output=$2
compiler=$3
shift 3
build=$(dirname "$output")/build
if [ ! -f "$build/build.ninja" ]; then
    CC=$compiler meson setup "$build" "$source" -Ddemo=false -Dsymbolizer=disabled "$@"
fi
ninja -C "$build" inject/libvhud.so
cp -u "$build/inject/libvhud.so" "$output"
