# The parts of `scripts/test --platforms`. docs/reference/platforms.md says what they show.
# shellcheck shell=bash disable=SC2154

# shellcheck source=scripts/cross.sh
. "$root/scripts/cross.sh"
# shellcheck source=scripts/wine.sh
. "$root/scripts/wine.sh"

platform_parts=(tools lint release tidy windows arm no-proc installed)
platform_packages=(clang-tidy git iproute2 qemu-user shellcheck)
# The command-line suites that also run under qemu. They need neither speed nor the examples.
arm_suites=(check diff encodings lint policy ref scan serve_modes trust usage)

part_tools() {
    step "Packages" prepare "${test_packages[@]}" "${packaging_packages[@]}" \
        "${platform_packages[@]}"
    step "Wine" install_wine
    step "Real servers" install_real_servers
}

lint_workflows() {
    local example=$tools/ci-example.yml
    # shellcheck disable=SC2016
    sed -n '/^```yaml$/,/^```$/{/^```/!p}' docs/reference/ci.md >"$example" &&
        from_conda_forge actionlint actionlint=1.7 &&
        actionlint .github/workflows/*.yml "$example"
}

lint_scripts() {
    git grep -lzE '^#(!/usr/bin/env bash|!/bin/(ba)?sh| shellcheck shell=)' -- .ci scripts \
        tests/platforms/run | xargs -0 shellcheck --external-sources
}

part_lint() {
    check "actionlint" lint_workflows
    check "shellcheck" lint_scripts
}

part_release() {
    check "Release" scripts/release
}

# foreign_sources TARGET: those of ours that build/ does not compile, or compiles differently.
foreign_sources() {
    local overlays=subprojects/packagefiles name
    {
        comm -23 <(git ls-files '*.c' | sort) <(compiled_in build)
        git grep -lE '_WIN32|__APPLE__|__aarch64__' -- '*.c'
        # Meson compiles a copy of each file that we add to a wrap.
        for name in $(git ls-files "$overlays/*.c"); do
            name=${name#"$overlays/"}
            printf '%s\n' subprojects/"${name%%/*}"-*/"${name#*/}"
        done
    } | sort -u | comm -12 - <(compiled_in "build-cross/$1")
}

# tidy_target TARGET. clang-tidy gets the build's flags, with zig's headers for that system.
tidy_target() {
    local folder=build-cross/$1 triple=${zig_targets[$1]} headers sources options=()
    # Windows passes handles as integers, and its macros write numbers with a small l.
    [[ $1 != win32* ]] || options=("--checks=-performance-no-int-to-ptr,-cert-dcl16-c")
    # zig gives relative paths for what lies below the working folder, so ask from an empty one.
    mkdir -p "$folder/tidy" || return
    headers=$(cd "$folder/tidy" && "$tools/cross/cc" -target "$triple" -E -v -xc /dev/null 2>&1 |
        sed -n 's|^ \(/.*/libc/include/.*\)|-isystem\1|p' | tr '\n' ' ')
    sed -E "s|(\"command\": \").* -target $triple( -mevex512)?|\1clang -target ${triple/macos./apple-macos} -nostdlibinc $headers|" \
        "$folder/compile_commands.json" >"$folder/tidy/compile_commands.json" &&
        sources=$(foreign_sources "$1") && [ -n "$sources" ] &&
        tidy "$folder/tidy" "${options[@]}" <<<"$sources"
}

part_tidy() {
    local target
    step "Build in build" build build -Dtests=enabled || return
    for target in win32-x64 darwin-arm64 linux-arm64; do
        check "clang-tidy for $target" tidy_target $target
    done
}

# test_cross_build TARGET [RUNNER...]: the C tests, in the folder in which the release was built.
test_cross_build() {
    step "Build the tests for $1" cross_build "$1" meson-test-prereq &&
        step "C tests for $1" run_tests "build-cross/$1" \
            "${@:2}" "$cross_meson" test --no-rebuild --timeout-multiplier 4
}

part_windows() {
    local suite
    step "Compilers" prepare_cross && test_cross_build win32-x64 scripts/with-wine
    for suite in tests/platforms/test_windows*.py; do
        test_python_suite tests/platforms/run "$(basename "$suite" .py)"
    done
}

# run_on_arm SUITE. The suites start one file, so a script stands for qemu and the program.
run_on_arm() (
    export MCPW_COMMAND=$root/build-cross/linux-arm64/in-qemu/mcpw
    mkdir -p "${MCPW_COMMAND%/*}" || exit
    printf '#!/bin/bash\nexec %q %q "$@"\n' "$(command -v qemu-aarch64)" \
        "$root/dist/mcpw-linux-arm64" >"$MCPW_COMMAND" && chmod +x "$MCPW_COMMAND" &&
        cd tests/cli && python3 -B -m unittest -v "$1"
)

part_arm() {
    local suite
    step "Compilers" prepare_cross && test_cross_build linux-arm64 || return
    for suite in "${arm_suites[@]}"; do
        test_python_suite run_on_arm "test_$suite"
    done
}

# As in every mode, a case may also skip for want of outside data, Gitea or a newer Python, or
# because of who runs it.
check_skips() {
    local reasons
    reasons=$(python3 scripts/count_cases.py --skips build/meson-logs/testlog.json) || return
    ! grep -vE '/proc|MCPW_TEST_(DATA|GITEA)|needs Python 3|\<root\>|^$' <<<"$reasons"
}

part_no-proc() {
    step "Build in build" build build -Dtests=enabled || return
    # Chromium and the real AI clients cannot run on Linux without /proc.
    step "Tests without /proc" run_tests build \
        scripts/like-a-mac meson test --no-rebuild --no-suite browser --no-suite real -t 2
    check "Only what needs /proc skips without it" check_skips
}

part_installed() {
    local suite
    step "Build in build" build build -Dtests=enabled || return
    for suite in tests/platforms/test_*.py; do
        [[ $suite == */test_windows* ]] ||
            test_python_suite tests/platforms/run "$(basename "$suite" .py)"
    done
}

# test_platforms [PART...]: all parts, or the tools and these.
test_platforms() {
    local part
    for part; do
        [[ " ${platform_parts[*]} " == *" $part "* ]] ||
            fail "There is no part named $part. The parts are: ${platform_parts[*]}" || exit 2
    done
    for part in "${platform_parts[@]}"; do
        if [[ $# -eq 0 || " tools $* " == *" $part "* ]]; then "part_$part"; fi
    done
}
