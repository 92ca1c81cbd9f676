# Packages and sources of Debian 13, through an apt that leaves the system's lists as they are.
# Source common.sh first.
# shellcheck shell=bash disable=SC2154

debian_suite=trixie

# apt_mirror SUITE-PATTERN: the first of this machine's mirrors that has such a suite of Debian.
apt_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
        awk -v suite="^$1\$" '$1 ~ suite && !found++ { print $2 }'
}

# apt_sources deb|deb-src
apt_sources() {
    local own mirror security line="$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mirror=$(apt_mirror "$own") security=$(apt_mirror "$own-security")
    [ -n "$mirror" ] && [ -n "$security" ] ||
        fail "This needs Debian, with apt sources for both $own and $own-security." || return
    echo "$line $mirror $debian_suite main"
    echo "$line $security $debian_suite-security main"
}

# own_apt deb|deb-src ARGUMENT...: apt-get, as on a system where nothing is installed. Run `update`
# first. Packages are downloaded to .tools/apt-deb/cache/archives.
own_apt() {
    local folder=$tools/apt-$1
    mkdir -p "$folder"/{lists/partial,cache/archives/partial,parts} && : >"$folder/status" &&
        apt_sources "$1" >"$folder/sources.list" || return
    apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts="$folder/parts" \
        -o Dir::State::Lists="$folder/lists" -o Dir::State::Status="$folder/status" \
        -o Dir::Cache="$folder/cache" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# download_source PACKAGE: into .tools/sources/PACKAGE, unless its newest version is there.
download_source() (
    mkdir -p "$tools/sources/$1" && cd "$tools/sources/$1" &&
        own_apt deb-src source --download-only --only-source "$1" >/dev/null
)

# wrap_value WRAP KEY
wrap_value() {
    sed -n "s/^$2 *[=:] *//p" "$1"
}

# generate_sources PACKAGE FOLDER: what upstream's archive has ready-made, and Debian's has not.
generate_sources() {
    [ "$1" != sqlite3 ] || (cd "$2" && ./configure && make sqlite3.c)
}

# Put Debian's source of a wrap, with Debian's patches, where Meson would unpack the upstream one.
unpack_wrap() {
    local wrap=$1 package folder description hash log
    package=$(wrap_value "$wrap" '# Debian')
    folder=$root/subprojects/$(wrap_value "$wrap" directory)
    [ -n "$package" ] && [[ $folder != */ ]] ||
        fail "$wrap needs a directory and a '# Debian: PACKAGE' line." || return

    download_source "$package" || return
    description=$(printf '%s\n' "$tools/sources/$package"/*.dsc | sort -V | tail -n 1)
    # Where Debian repacks upstream's archive, the wrap pins both.
    hash=$(wrap_value "$wrap" '# Debian SHA-256')
    hash=${hash:-$(wrap_value "$wrap" source_hash)}
    # apt has checked the description against Debian's signature, and dpkg-source checks the
    # archives against the description.
    grep -q "^ $hash .*\.orig\.tar\." "$description" ||
        fail "Debian's ${description##*/} is not made from the archive that $wrap pins." \
            "Move the wrap to Debian's upstream version, so that its patches apply." || return

    if ! cmp -s "$description" "$folder/.debian.dsc"; then
        say "Unpacking ${description##*/}"
        rm -rf "$folder"
        # Its maintainer has signed it too, but that key is not installed.
        log=$(dpkg-source --no-copy --require-strong-checksums -x "$description" "$folder" 2>&1 &&
            generate_sources "$package" "$folder" 2>&1) || fail "$log" || return
        cp "$description" "$folder/.debian.dsc" || return
    fi
    cp -Rp "$root/subprojects/packagefiles/$(wrap_value "$wrap" patch_directory)/." "$folder"
}

unpack_wraps() {
    local wrap
    own_apt deb-src update || return
    for wrap in "$root"/subprojects/*.wrap; do
        unpack_wrap "$wrap" || return
    done
}
