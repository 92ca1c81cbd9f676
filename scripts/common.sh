# What the scripts share: installing packages, and building.
# shellcheck shell=bash

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools

build_packages=(build-essential meson ninja-build pkg-config
    libjansson-dev libcurl4-openssl-dev libutf8proc-dev libmd-dev libpcre2-dev
    libsqlite3-dev libstemmer-dev libuv1-dev libyaml-dev)

# Put before a command, this gives it a network of its own that has only loopback.
loopback_only=(unshare --net)
[ "$(id -u)" -eq 0 ] || loopback_only+=(--map-current-user --keep-caps)
# shellcheck disable=SC2016
loopback_only+=(sh -c 'PATH=$PATH:/sbin ip link set lo up && exec "$@"' -)

say() {
    printf '%s\n' "$@" >&2
}

fail() {
    say "$@"
    return 1
}

have() {
    command -v "$1" >/dev/null
}

# Whether what a Debian package provides is here, however it was installed.
is_provided() {
    case $1 in
    build-essential) have "${CC:-cc}" || have cc ;;
    ninja-build) have ninja ;;
    dpkg-dev) have dpkg-source ;;
    iproute2) PATH=$PATH:/sbin have ip ;;
    qemu-user) have qemu-aarch64 ;;
    tcl) have tclsh ;;
    libcurl4-openssl-dev) have curl-config || pkg-config --exists libcurl ;;
    chromium) have chromium || have chromium-browser || ! have apt-get ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libuv1-dev) pkg-config --exists libuv ;;
    libyaml-dev) pkg-config --exists yaml-0.1 ;;
    libpcre2-dev) pkg-config --exists libpcre2-8 ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libsqlite3-dev) pkg-config --exists sqlite3 ;;
    libstemmer-dev) "${CC:-cc}" -E -include libstemmer.h - </dev/null >/dev/null ;;
    python3-mesonpy) /usr/bin/python3 -c 'import mesonpy' ;;
    locales) [ -d /usr/share/i18n/locales ] || ! have apt-get ;;
    python3-venv) /usr/bin/python3 -c 'import ensurepip' ;;
    lib*-dev) pkg-config --exists "${1%-dev}" ;;
    *) have "$1" ;;
    esac 2>/dev/null
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...: those of them that are missing.
install_packages() {
    local package missing=()
    for package; do
        is_provided "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if ! have apt-get; then
        fail "Install your system's equivalents of these Debian packages: ${missing[*]}"
    elif [ "$(id -u)" -ne 0 ] && ! have sudo; then
        fail "Packages are missing. As root, run: apt-get install ${missing[*]}"
    else
        say "Installing ${missing[*]}"
        # One broken source fails the update, although the others may have all that is needed.
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}"
    fi
}

# from_conda_forge PROGRAM PACKAGE: install into .tools, once, and put it on the PATH.
from_conda_forge() {
    local prefix=$tools/$1
    if [ ! -x "$prefix/bin/$1" ]; then
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$2" || return
    fi
    PATH=$prefix/bin:$PATH
}

check_meson_version() {
    local version
    version=$(meson --version) || return
    [[ $version != 0.* ]] || fail \
        "libmcpw needs Meson 1.0 or later, but this is $version (Ubuntu 22.04's is too old)." \
        "Install a newer one with 'pipx install meson', and put it first on the PATH."
}

# prepare [PACKAGE...]: all that a build needs, and these packages too.
prepare() {
    install_packages "${build_packages[@]}" "$@" && check_meson_version
}

# build FOLDER OPTION...
build() {
    local folder=$root/$1
    shift
    if [ -f "$folder/build.ninja" ]; then
        meson configure "$folder" "$@"
    else
        meson setup "$folder" "$root" "$@"
    fi && ninja -C "$folder"
}
