# Sourced by every script: stops at the first failure, moves to the root and puts the tools on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Where scripts/setup keeps programs. wasm-bindgen's has its tests' runner.
cache="${XDG_CACHE_HOME:-$HOME/.cache}/maple-mock"
bindgen_version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
export PATH="$cache/wasm-bindgen-$bindgen_version/bin:$PWD/node_modules/.bin:$PATH"

step() { echo "==> $*" >&2; }
fail() { echo "error: $*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# The first paragraph of the calling script's comment.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "scripts/$(basename "$0")" >&2; exit 2; }

# Runs test files, one for each core, and each within `TEST_SECONDS`, so that one which hangs fails by name.
node_test() {
  node --test --test-reporter=spec --test-concurrency="$(getconf _NPROCESSORS_ONLN)" \
    --test-timeout=$((${TEST_SECONDS:-480} * 1000)) "$@"
}

apt_install() {
  step "Installing $*"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
