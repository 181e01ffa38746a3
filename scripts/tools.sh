# shellcheck shell=bash
# Finds or installs the tools. Whatever is installed goes into one folder, and the default toolchain is left alone.

RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
WASM=wasm32-unknown-unknown
TOOLS=${ESTIMATOR_LAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/estimator-lab}
export PATH="$TOOLS/conda/bin:$TOOLS/cargo/bin:$PATH"

has() { command -v "$1" >/dev/null 2>&1; }

# Prints the first of these programs that there is.
first_of() {
  local name
  for name in "$@"; do
    command -v "$name" && return
  done
  return 1
}

give_up() {
  echo "$1" >&2
  exit 1
}

# Installs packages into a prefix. Fails where there is no conda to install with.
conda_into() {
  local prefix=$1 manager action=create
  shift
  manager=$(first_of micromamba mamba conda) || return 1
  [ -d "$prefix/conda-meta" ] && action=install
  "$manager" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" && hash -r
}

from_conda() { conda_into "$TOOLS/conda" "$@"; }

# Fails where there is no apt, or no right to use it.
from_debian() {
  has apt-get && [ "$(id -u)" = 0 ] && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

need_rust() {
  [ -d "$TOOLS/conda/lib/rustlib/$WASM" ] && return
  # A toolchain of its own, chosen for this run only: a rust-toolchain.toml would break where rustup cannot download.
  if has rustup && { rustup target list --installed --toolchain "$RUST_VERSION" 2>/dev/null | grep -qx "$WASM" ||
    rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal --component clippy,rustfmt --target "$WASM" 2>/dev/null; }; then
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
    return
  fi
  from_conda "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION" ||
    give_up "Rust $RUST_VERSION with the $WASM target is needed. Install rustup or micromamba, and run this again."
}

need_node() {
  has node && node -e 'process.exit(Number(parseInt(process.versions.node) < 20))' && return
  from_conda "nodejs>=20" || give_up "Node.js 20 or later is needed. Install it, or micromamba, and run this again."
}

need_builders() {
  need_rust
  need_node
  [ "$(trunk --version 2>/dev/null)" = "trunk $TRUNK_VERSION" ] || from_conda "trunk=$TRUNK_VERSION" ||
    cargo install --locked --root "$TOOLS/cargo" trunk --version "$TRUNK_VERSION"
  need_wasm_bindgen
}

# Trunk downloads a prebuilt one where the release can be reached. Compiling it takes minutes.
need_wasm_bindgen() {
  local wanted
  wanted=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $wanted" ] && return
  curl --fail --silent --head --location --max-time 5 "https://github.com/rustwasm/wasm-bindgen/releases/tag/$wanted" >/dev/null && return
  # Its default features are a TLS stack that only its test runner uses, and that is slow to build.
  cargo install --locked --force --no-default-features --root "$TOOLS/cargo" wasm-bindgen-cli --version "$wanted" --bin wasm-bindgen
}

need_packages() {
  need_node
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci
}

# Runs a linter of the few files that are neither Rust nor JavaScript. Without conda, a missing one is skipped aloud.
# Each gets a prefix of its own, since their Pythons would conflict with each other and hide the user's.
side_linter() {
  local prefix=$TOOLS/linters/$1
  if has "$1" || [ -x "$prefix/bin/$1" ] || conda_into "$prefix" "$1"; then
    PATH=$PATH:$prefix/bin "$@"
  else
    echo "Skipped $1, which is not installed." >&2
  fi
}

# The headless shell opens a page in half the time that the whole Chromium takes.
find_browsers() {
  CHROMIUM=${CHROMIUM:-$(first_of chromium-headless-shell chromium chromium-browser google-chrome "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" || true)}
  FIREFOX=${FIREFOX:-$(first_of firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox || true)}
  export CHROMIUM FIREFOX
  [ -n "$CHROMIUM" ] && [ -n "$FIREFOX" ]
}

need_browsers() {
  find_browsers && return
  from_debian chromium-headless-shell firefox-esr fonts-dejavu-core || true
  find_browsers && return
  if [ -z "$CHROMIUM" ] && npx --no -- playwright install chromium; then
    CHROMIUM=$(node -p 'require("@playwright/test").chromium.executablePath()')
  fi
  [ -n "$FIREFOX" ] || from_conda firefox || true
  find_browsers || give_up "The tests need Chromium and Firefox. Install them (on Debian: apt install chromium-headless-shell firefox-esr), or name them in CHROMIUM and FIREFOX."
}

find_webkit() {
  has Xvfb && WEBKIT_DRIVER=$(command -v WebKitWebDriver) && export WEBKIT_DRIVER
}

# Only a system's own packages have WebKit's driver, so without them its tests are skipped aloud.
want_webkit() {
  find_webkit || { from_debian webkit2gtk-driver xvfb && find_webkit; } ||
    echo "The WebKit tests will be skipped: they need WebKitWebDriver and Xvfb (on Debian: apt install webkit2gtk-driver xvfb)." >&2
}
