#!/bin/sh
# Usage: build.sh SOURCE OUTPUT COMPILER [MESON OPTIONS]
set -eu
source=$1
output=$2
compiler=$3
shift 3
build=$(dirname "$output")/build
# The library uses the 64-bit symbolizer.
set -- -Ddemo=false -Dsymbolizer=disabled -Dserve=disabled "$@"
if [ "$(cat "$build/options" 2>/dev/null)" != "$compiler $*" ]; then
    rm -rf "$build"
    CC=$compiler meson setup "$build" "$source" "$@"
    echo "$compiler $*" >"$build/options"
fi
ninja -C "$build" inject/libvhud.so
cp -u "$build/inject/libvhud.so" "$output"
