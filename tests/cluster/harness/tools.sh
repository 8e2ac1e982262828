#!/usr/bin/env bash
# Downloads the cluster's programs. Debian's packages are unpacked, not installed.
. "$(dirname "$0")/shared.sh"

# Later Kubernetes releases drop cgroup v1 and Debian 12's containerd.
CONDA=(kubernetes-server=1.34.3 kubernetes-node=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 coredns=1.8.4)
DEBIAN=(buildah catatonit containerd containernetworking-plugins debootstrap iproute2 openssl runc wget)

conda_packages() {
  rm -rf "$CACHE/conda"
  micromamba create --yes --quiet --prefix "$CACHE/conda" --override-channels --channel conda-forge "${CONDA[@]}"
}

debian_packages() {
  local apt=(apt-get -qq -o "Dir::State::lists=$CACHE/apt/lists" -o "Dir::Cache=$CACHE/apt" -o APT::Sandbox::User=root)
  mkdir -p "$CACHE"/apt/{lists,archives}/partial "$CACHE"/debian/usr/{bin,sbin,lib}
  for folder in bin sbin lib; do ln -sfn "usr/$folder" "$CACHE/debian/$folder"; done
  "${apt[@]}" update || true # A source that is not Debian's may be out of reach.
  thrice "${apt[@]}" install --yes --download-only --no-install-recommends --no-upgrade "${DEBIAN[@]}" >/dev/null
  for package in "$CACHE"/apt/archives/*.deb; do
    [ ! -f "$package" ] || dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$CACHE/debian"
  done
  rm -rf "$CACHE/apt"
}

wanted="${CONDA[*]} ${DEBIAN[*]}"
if [ "$(cat "$CACHE/tools" 2>/dev/null)" != "$wanted" ]; then
  step "downloading Kubernetes, containerd and buildah"
  thrice conda_packages &
  debian_packages
  wait $!
  echo "$wanted" >"$CACHE/tools"
fi
