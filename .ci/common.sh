# What the scripts of this folder share. They read it with `source`.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$0")/.."
# The tests start golrec hundreds of times, and each would compile it anew.
unset PYTHONDONTWRITEBYTECODE
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

from_debian() {
  if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" != $# ]; then
    local sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  fi
}
