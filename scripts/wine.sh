# Wine 10, with Node.js and Python for Windows, in .tools. Source common.sh first.
#
# Debian 12's own Wine 8 cannot run npm's .cmd files, so this one is Debian 13's. It is unpacked
# with the C library that it needs, and nothing is installed on the system.
# shellcheck shell=bash disable=SC2154

wine_root=$tools/wine
wine_template=$wine_root/prefix
windows_tools=$tools/windows

# in_wine PROGRAM [ARGUMENT...]. Debian's Wine aborts where TMPDIR is set.
in_wine() {
    local path="Z:$windows_tools;Z:$windows_tools/Library/bin"
    env -u TMPDIR -u DISPLAY -u WAYLAND_DISPLAY HOME="$WINEPREFIX" LC_ALL=C.UTF-8 \
        WINEDEBUG="${WINEDEBUG:--all}" WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=d \
        WINEPATH="${path//\//\\}" "$wine_root/usr/lib/wine/wine64" "$@"
}

wine_server() {
    env -u TMPDIR LC_ALL=C.UTF-8 "$wine_root/usr/lib/wine/wineserver" "$@"
}

# Wine's services keep the output of the program that starts them, so that must not be a test.
start_wine() {
    { wine_server --persistent && in_wine wineboot; } </dev/null &>"$WINEPREFIX/log" ||
        fail "Wine did not start:" "$(cat "$WINEPREFIX/log")"
}

# This ends only the programs of $WINEPREFIX.
stop_wine() {
    wine_server --kill
    wine_server --wait
    # Debian's Wine names the folder of its socket here, and leaves it behind.
    local socket_folder
    socket_folder=$(cat "$WINEPREFIX/wineserver") && [[ $socket_folder == wine-* ]] &&
        rm -rf "/tmp/${socket_folder:?}" "$WINEPREFIX/wineserver"
}

# Windows' own folder is 770 MB, so all copies share it.
copy_wine_template() {
    tar -C "$wine_template" --exclude ./drive_c/windows -c . | tar -C "$WINEPREFIX" -x &&
        ln -s "$wine_template/drive_c/windows" "$WINEPREFIX/drive_c/"
}

# Most of what libwine depends on is for sound and graphics, and is left out.
unpack_wine() {
    local archives=$tools/apt-deb/cache/archives package
    own_apt deb update && own_apt deb clean &&
        own_apt deb install -y --download-only --no-install-recommends \
            libgnutls30t64 libunwind8 libz-mingw-w64 &&
        (cd "$archives" && own_apt deb download wine wine64 libwine) || return
    for package in "$archives"/*.deb; do
        dpkg-deb --extract "$package" "$wine_root" || return
    done
    own_apt deb clean
}

# Make Wine run from where it is, and do what its packages would do when installed.
relocate_wine() {
    local libraries=$wine_root/usr/lib/x86_64-linux-gnu programs=$wine_root/usr/lib/wine
    local zlib=$libraries/wine/x86_64-windows/zlib1.dll
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath \
        --set-rpath "$libraries" "$programs/wine64" "$programs/wineserver64" &&
        ln -sf wineserver64 "$programs/wineserver" &&
        ln -s . "$wine_root/usr/share/wine/wine" &&
        cp "$wine_root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib" || return
    # Wine knows its own libraries by this mark, and hangs at its start without this one.
    printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 conv=notrunc,sync status=none
}

make_wine_template() (
    export WINEPREFIX=$wine_template
    mkdir "$WINEPREFIX" && start_wine
    status=$?
    stop_wine
    [ $status -eq 0 ] && touch "$WINEPREFIX/ready"
)

install_windows_tools() {
    [ -f "$windows_tools/ready" ] && return
    rm -rf "$windows_tools"
    micromamba create -q -y -p "$windows_tools" --override-channels -c conda-forge \
        --platform win-64 nodejs=22 python=3.12 && touch "$windows_tools/ready"
}

# Source debian.sh first.
install_wine() {
    install_packages patchelf && install_windows_tools || return
    [ -f "$wine_template/ready" ] && return
    rm -rf "$wine_root"
    unpack_wine && relocate_wine || return
    # shellcheck disable=SC2016
    "${loopback_only[@]}" bash -c '. "$0/common.sh" && . "$0/wine.sh" && make_wine_template' \
        "$root/scripts"
}
