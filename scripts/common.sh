# Sourced by every script: stops at the first failure, moves to the root and puts the tools on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# wasm-bindgen's command must be the same version as its crate. It is kept outside the checkout
# because it takes minutes to compile.
bindgen_version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
bindgen_root="${XDG_CACHE_HOME:-$HOME/.cache}/maple-mock/wasm-bindgen-$bindgen_version"
export PATH="$bindgen_root/bin:$PWD/node_modules/.bin:$PATH"

# Progress goes to stderr, since npm reads a `prepare` script's stdout as its own.
step() { echo "==> $*" >&2; }
fail() { echo "error: $*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# The first paragraph of the calling script's comment.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "scripts/$(basename "$0")" >&2; exit 2; }

# Runs test files, each within `TEST_SECONDS`, so that one which hangs fails by name.
node_test() { node --test --test-reporter=spec --test-timeout=$((${TEST_SECONDS:-480} * 1000)) "$@"; }
export -f node_test

apt_install() {
  step "Installing $*"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
