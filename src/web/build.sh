#!/bin/sh
# The steps of `./dev web`, which has installed Debian's packages. Each step does nothing when it is up to date.
set -eu

# Debian 12 has Emscripten 3.1.6, on LLVM 14. conda-forge's also brings a Node.js that is new enough.
EMSCRIPTEN=emscripten=4.0.9
SOURCE_PACKAGES="lua5.4 lua-lpeg pcre2 elfutils libzstd zlib msgpack-c libyaml libiberty"

web=$(cd "$(dirname "$0")" && pwd)
top=$(dirname "$(dirname "$web")")
out=$top/build-web
jobs=$(getconf _NPROCESSORS_ONLN)
PATH=$out/emscripten/bin:$PATH

say() { echo "dev: $*" >&2; }

# Runs a step, and shows its output only if it fails.
quietly() {
    "$@" >"$out/dev.log" 2>&1 </dev/null && return
    cat "$out/dev.log" >&2
    exit 1
}

install_emscripten() {
    command -v emcc >/dev/null && [ "$(emcc -dumpversion | cut -d . -f 1)" -ge 4 ] && return
    if ! command -v micromamba >/dev/null; then
        say "the page needs Emscripten 4 or later, or micromamba to install it"
        exit 1
    fi
    say "installing $EMSCRIPTEN in $out"
    quietly micromamba create -y -p "$out/emscripten" --override-channels -c conda-forge "$EMSCRIPTEN"
    hash -r
}

# apt, with a state of its own, so that the machine's is left alone.
private_apt() {
    apt-get -o Dir::Etc::sourcelist="$out/apt/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists="$out/apt/lists" -o Dir::Cache="$out/apt/cache" "$@"
}

# From the mirrors that this machine installs from, as they are in its release.
fetch_sources() (
    [ ! -d "$out/sources" ] || exit 0
    say "fetching the sources of $SOURCE_PACKAGES"
    rm -rf "$out/apt"
    mkdir -p "$out/apt/lists/partial" "$out/apt/cache" "$out/apt/sources"
    # shellcheck disable=SC1091 # the machine's own file
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' "Release: $release" | sort -u >"$out/apt/sources.list"
    cd "$out/apt/sources"
    quietly private_apt update
    # shellcheck disable=SC2086 # one word a package
    quietly private_apt source $SOURCE_PACKAGES
    mv "$out/apt/sources" "$out/sources"
)

# The libraries are in one archive. A blank stops configure from asking pkg-config for the host's. Emscripten builds
# each system library that a link asks for, so the -s flags keep configure's links to those that the page needs.
configure_for_emscripten() (
    set --
    for library in LUA EDIT PCRE2 ELF MSGPACK YAML; do set -- "$@" "${library}_CFLAGS= " "${library}_LIBS= "; done
    cd "$out/wasm"
    emconfigure ../../configure --host=wasm32-unknown-emscripten --disable-shared --enable-static "$@" CFLAGS= \
        CPPFLAGS="-isystem $out/sources/include" LPEG_LIBS=-liberty \
        LDFLAGS="-L$out/sources -sSUPPORT_LONGJMP=wasm -sASSERTIONS=0 -sDEFAULT_TO_CXX=0"
)

build_wasm() {
    mkdir -p "$out/wasm"
    [ -f "$out/wasm/Makefile" ] || say "building in $out; the first time takes a few minutes"
    # emcc takes longer to start than most files take to compile, so it only links.
    compiler="ccache $(em-config LLVM_ROOT)/clang $(emcc --cflags -sSUPPORT_LONGJMP=wasm)"
    quietly make -C "$out/sources" -f "$web/wasm/libraries.mk" -j "$jobs" CC="$compiler"
    [ -x "$top/configure" ] || quietly autoreconf -i "$top"
    [ -f "$out/wasm/Makefile" ] || quietly configure_for_emscripten
    quietly make -C "$out/wasm" -j "$jobs" CC="$compiler" CCLD=emcc web-shell
}

install_modules() {
    cmp -s "$web/package-lock.json" "$web/node_modules/installed.json" && return
    say "installing npm packages in $web/node_modules"
    quietly npm ci --prefix "$web" --ignore-scripts
    cp "$web/package-lock.json" "$web/node_modules/installed.json"
}

mkdir -p "$out"
install_emscripten
fetch_sources
build_wasm
install_modules
cd "$web"
npm run --silent build
[ $# = 0 ] || exec npm run --silent "$@"
