#!/usr/bin/env bash
# with-cluster.sh COMMAND...: runs the command beside a one-node Kubernetes cluster that holds the project's image.
# Both live in namespaces of their own, with no route out, and every process and mount ends with the command.
. "$(dirname "$0")/shared.sh"

if [ "$(id -u)" != 0 ] || [ ! -d /sys/fs/cgroup/memory ] || ! hash apt-get micromamba; then
  echo "Starting a cluster needs root on Debian 12, cgroup v1 and micromamba." >&2
  echo "To test on a cluster of your own, set TEST_KUBECONFIG: see docs/cluster-setup.md." >&2
  exit 2
fi

export STARTED=$(date +%s)
mkdir -p "$LOGS"
exec 9>"$CACHE/lock"
flock --nonblock 9 || { echo "The cluster tests are running already in $PROJECT." >&2; exit 2; }

cgroups=()
clean_up() {
  [ -z "${child:-}" ] || { kill -KILL "$child"; wait "$child"; } 2>/dev/null || true
  for cgroup in "${cgroups[@]}"; do within 60 find "$cgroup" -depth -type d -delete || true; done
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

# In the background, so that a signal is handled at once. Killing `unshare` ends its whole PID namespace.
contained() {
  (
    for cgroup in "${cgroups[@]}"; do echo $BASHPID >"$cgroup/cgroup.procs"; done
    exec setpriv --pdeathsig KILL unshare --mount --pid --kill-child --mount-proc "$@"
  ) &
  child=$!
  local code=0
  wait $child || code=$?
  child=
  return $code
}

contained "$HARNESS/tools.sh"
contained --uts "$HARNESS/images.sh"

# Below our own cgroups, so that their limits still hold.
while IFS=: read -r _ controller own; do
  controller=${controller#name=}
  parent=/sys/fs/cgroup/${controller:-unified}${own%/}
  [ -d "$parent" ] || continue
  mkdir "$parent/autotuab-$$"
  cgroups+=("$parent/autotuab-$$")
  if [ "$controller" = cpuset ]; then
    for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$parent/autotuab-$$/$file"; done
  fi
done </proc/self/cgroup

contained --net --uts --ipc --cgroup "$HARNESS/node.sh" "$@"
