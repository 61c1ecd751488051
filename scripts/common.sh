# Shared by the scripts: installing packages and building.

root=$(cd "$(dirname "$0")/.." && pwd)
build=${VHUD_BUILD:-$root/build}

# The distribution's own, which sees the distribution's modules.
python=/usr/bin/python3

fail() {
    echo "$*" >&2
    exit 1
}

# Prints the comment at the top of the script.
usage() {
    sed -n '2,/^set/s/^# //p' "$0" >&2
    exit 2
}

# Lists the named sections of scripts/packages.txt.
packages() {
    for section in "$@"; do
        sed -n "s/^$section: //p" "$root/scripts/packages.txt"
    done
}

# Installs what is missing of the named sections.
install_packages() {
    wanted=$(packages "$@")
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Install your system's equivalents of:" $wanted >&2
        return
    fi
    missing=
    for package in $wanted; do
        if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
            missing="$missing $package"
        fi
    done
    if [ -n "$missing" ]; then
        echo "Installing:$missing" >&2
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends $missing >/dev/null
    fi
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Setting an option makes Meson write the whole build again, even if its value stays the same.
has_options() {
    for option in "$@"; do
        grep -qsxF "$(echo "${option#-D}" | sed 's/=/ = /')" "$build/meson-private/cmd_line.txt" ||
            return 1
    done
}

# For what is run from here on. Page faults are about a tenth of a short process's time.
use_huge_pages() {
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}
}

# Takes Meson options. Quiet unless it fails.
build_project() {
    echo "Building in $build" >&2
    if [ ! -f "$build/build.ninja" ]; then
        quietly meson setup "$build" "$root" "$@"
    elif ! has_options "$@"; then
        quietly meson configure "$build" "$@"
    fi
    quietly ninja -C "$build"
}

# Takes pytest's options. Tests often wait, so there is one more worker than there are cores.
run_tests() {
    cd "$root"
    use_huge_pages
    VHUD_BUILD=$build "$python" -B -m pytest -q -n $(($(nproc) + 1)) --maxprocesses 4 --tb=short "$@"
}

quietly() {
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}
