# Sourced by each script of the harness. All that they download, build or write is under $CACHE.
set -euo pipefail

HARNESS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PROJECT=$(cd "$HARNESS/../../.." && pwd)
CACHE=$PROJECT/build/cluster
STATE=$CACHE/state
LOGS=$CACHE/logs
NODE_ADDRESS=10.88.0.1
IMAGE=localhost/autotuab:test

step() { echo "cluster    $* (at $(($(date +%s) - ${STARTED:=$(date +%s)})) s)"; }

# within SECONDS COMMAND...: tries until the command succeeds.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "Gave up waiting for: $*. See $LOGS." >&2; return 1; }
    sleep 0.3
  done
}

# For what downloads.
thrice() { "$@" || { sleep 5; "$@"; } || { sleep 20; "$@"; }; }

# Only within a mount namespace of our own: there, the unpacked Debian packages appear to be installed.
use_tools() {
  mount -t overlay overlay -o "lowerdir=$CACHE/debian/usr:/usr" /usr
  export PATH=$CACHE/conda/bin:$PATH:/usr/sbin
}
