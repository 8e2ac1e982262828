#!/usr/bin/env bash
# Builds the real Dockerfile with `make image`, on a base made from Debian's packages, and saves it for containerd.
# Runs in a mount namespace of its own.
. "$(dirname "$0")/shared.sh"
use_tools
cd "$CACHE"

mkdir -p home/.config/containers var-lib tmp
export HOME=$CACHE/home TMPDIR=$CACHE/tmp BUILDAH_ISOLATION=chroot CONTAINERS_STORAGE_CONF=$CACHE/storage.conf
unset XDG_CONFIG_HOME
echo '{"default": [{"type": "insecureAcceptAnything"}]}' >home/.config/containers/policy.json
printf '[storage]\ndriver = "overlay"\ngraphroot = "/var/lib/images"\nrunroot = "/var/lib/run"\n' >storage.conf
mount --bind var-lib /var/lib

exists() { buildah inspect --type image "$1" >/dev/null 2>&1; }

debian_with_python() {
  rm -rf base
  debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm base >"$LOGS/debootstrap.log"
}

# save IMAGE FILE, unless the file holds that image already.
save() {
  local id
  id=$(buildah images --quiet --no-trunc "$1")
  [ "$(cat "$2.id" 2>/dev/null)" != "$id" ] || return 0
  rm -f "$2" "$2.id"
  buildah push --quiet "$1" "docker-archive:$2:$1"
  echo "$id" >"$2.id"
}

if ! exists localhost/base:test; then
  step "making a base image"
  thrice debian_with_python
  rm -rf base/var/cache/apt/archives/*.deb base/var/lib/apt/lists/*_* base/usr/share/{doc,locale,man}
  container=$(buildah from scratch)
  buildah add --quiet "$container" base / >/dev/null
  buildah config --env PATH=/usr/sbin:/usr/bin "$container"
  buildah commit --quiet --rm "$container" localhost/base:test >/dev/null
  rm -rf base
fi

if ! exists localhost/pause:test; then
  container=$(buildah from scratch)
  buildah add --quiet "$container" /usr/bin/catatonit /pause >/dev/null
  buildah config --entrypoint '["/pause", "-P"]' --user 65535:65535 "$container"
  buildah commit --quiet --rm "$container" localhost/pause:test >/dev/null
fi

# pip in the build sees what pip here sees. A CPU build of torch comes from PIP_FIND_LINKS if it holds one.
options="--pull-never"
[ -z "${PIP_INDEX_URL:-}" ] || options+=" --build-arg PIP_INDEX_URL"
[ -z "${PIP_CERT:-}" ] || options+=" --volume $PIP_CERT:/mnt/ca.crt:ro --build-arg PIP_CERT=/mnt/ca.crt"
if compgen -G "${PIP_FIND_LINKS:-/nonexistent}/torch-*+cpu-*.whl" >/dev/null; then
  options+=" --volume $PIP_FIND_LINKS:/mnt/wheels:ro --build-arg PIP_FIND_LINKS=/mnt/wheels"
else
  options+=" --build-arg TORCH_INDEX_URL=https://download.pytorch.org/whl/cpu"
fi

step "building the image"
thrice make -C "$PROJECT" image ENGINE=buildah IMAGE=$IMAGE BASE_IMAGE=localhost/base:test BUILD_OPTIONS="$options" \
  >"$LOGS/image.log" 2>&1 || { tail -n 30 "$LOGS/image.log"; exit 1; }
step "saving the image"
save localhost/pause:test pause.tar
save $IMAGE autotuab.tar
buildah rmi --prune >/dev/null # Earlier builds, of 2 GB each where the dependencies differed.
