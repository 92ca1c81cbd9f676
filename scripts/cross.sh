# Building for other systems with zig, into build-cross/TARGET. Source common.sh first.
# shellcheck shell=bash disable=SC2154

# shellcheck source=scripts/debian.sh
. "$root/scripts/debian.sh"

cross_packages=(build-essential dpkg-dev ninja-build pkg-config python3 tcl)
zig_version=0.15.2
cross_meson=$tools/meson/bin/meson

# The versions are the oldest systems on which the programs run.
declare -A zig_targets=(
    [linux-x64]=x86_64-linux-musl
    [linux-arm64]=aarch64-linux-musl
    [darwin-arm64]=aarch64-macos.11.0
    [darwin-x64]=x86_64-macos.11.0
    [win32-x64]=x86_64-windows-gnu
    # Python on Linux can only load a library that uses its own C library.
    [linux-x64-glibc]=x86_64-linux-gnu.2.29
)

prepare_cross() {
    install_packages "${cross_packages[@]}" || return
    [ -x "$tools/zig/bin/zig" ] && [ -x "$cross_meson" ] || have micromamba ||
        fail "Building for other systems needs micromamba, which installs zig and Meson." || return
    # These stay off the PATH, where their Python would hide the system's.
    (from_conda_forge zig zig=$zig_version && from_conda_forge meson meson=1.12.0) &&
        mkdir -p "$tools/cross" "$tools/zigcache" &&
        ln -sf "$root/scripts/zig-tool" "$tools/cross/cc" &&
        ln -sf "$root/scripts/zig-tool" "$tools/cross/ar" &&
        unpack_wraps
}

# meson_list WORD...
meson_list() {
    printf '[%s]' "$(printf "'%s', " "$@")"
}

# cross_file TARGET
cross_file() {
    local triple=${zig_targets[$1]} system=${1%%-*} libraries=link tests=enabled cache=()
    local compiler=("$tools/cross/cc" -target "$triple") cpu=${triple%%-*}
    local c_args=(-g0 -ffunction-sections -fdata-sections) link_args=(-s)
    ! have ccache || cache=(ccache)
    # Without this, clang refuses the functions that are marked as using AVX-512.
    [ "$cpu" != x86_64 ] || compiler+=(-mevex512)
    case $system in
    linux)
        # With b_pie instead, zig would compile musl twice: Meson's checks leave that option out.
        c_args+=(-fstack-protector-strong -fPIC) link_args+=(-pie)
        # musl gives each thread the stack that the program asks for here, or else 128 KB.
        link_args+=("-Wl,--gc-sections" "-Wl,-z,stack-size=$((8 << 20))")
        ;;
    darwin)
        c_args+=(-fstack-protector-strong) link_args+=("-Wl,-dead_strip")
        libraries=load tests=disabled
        ;;
    win32) system=windows link_args+=("-Wl,--gc-sections") ;;
    esac
    cat <<INI
[binaries]
c = $(meson_list "${cache[@]}" "${compiler[@]}")
ar = '$tools/cross/ar'
pkg-config = 'false'
exe_wrapper = '$root/scripts/emulate'

[host_machine]
system = '$system'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'

[properties]
needs_exe_wrapper = true
skip_sanity_check = true

[built-in options]
c_args = $(meson_list "${c_args[@]}")
c_link_args = $(meson_list "${link_args[@]}")
debug = false
optimization = '2'
werror = true
wrap_mode = 'forcefallback'

[project options]
curl = '$libraries'
tests = '$tests'
INI
}

# cross_build TARGET [NINJA-TARGET...]: run prepare_cross first.
cross_build() (
    set -o pipefail
    # ccache must take the wrapper for clang, and know it by what it runs rather than by its date.
    export CCACHE_COMPILERTYPE=clang CCACHE_DEPEND=1 CCACHE_BASEDIR=$root
    export CCACHE_COMPILERCHECK=string:zig-$zig_version
    # Those settings do not suit this machine's own compiler, which therefore goes without ccache.
    export CC_FOR_BUILD=${CC:-cc}
    folder=$root/build-cross/$1 settings=$(cross_file "$1")

    # Meson reads a cross file's options only once, so other settings need a new folder.
    if [ ! -f "$folder/build.ninja" ] || [ "$settings" != "$(cat "$folder/cross.ini")" ]; then
        rm -rf "$folder" && mkdir -p "$folder" && echo "$settings" >"$folder/cross.ini" || exit
        log=$("$cross_meson" setup "$folder" "$root" --cross-file "$folder/cross.ini" 2>&1) ||
            fail "$log" || exit
    fi
    ninja -C "$folder" "${@:2}" | tee "$folder/build.log" || exit
    if grep -qE '^(warning|[a-z.-]+: warning)' "$folder/build.log"; then
        # Otherwise the next run would find nothing to link, and pass.
        rm -f "$folder"/cli/mcpw{,.exe} "$folder"/lib/libmcpw*.{dll,so.*.*}
        fail "The linker warned about the build for $1."
    fi
)
