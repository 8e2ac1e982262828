#!/usr/bin/env bash
# The first process of the new namespaces: makes them look like a machine, starts Kubernetes and runs the command.
. "$(dirname "$0")/shared.sh"
[ $$ = 1 ] || { echo "Only with-cluster.sh runs this." >&2; exit 2; }
use_tools
mount --mkdir -t tmpfs tmpfs "$STATE"
mkdir "$STATE"/{home,tmp,shadows}
export HOME=$STATE/home TMPDIR=$STATE/tmp KUBECONFIG=$STATE/kubeconfig

shadow() {
  printf '%b\n' "$2" >"$STATE/shadows/${1##*/}"
  mount --bind "$STATE/shadows/${1##*/}" "$1"
}

start() { "$@" </dev/null >"$LOGS/$1.log" 2>&1 & }

machine() {
  echo node >/proc/sys/kernel/hostname
  ip link set lo up
  ip link add pods address 02:00:00:00:00:01 type bridge
  ip address add $NODE_ADDRESS/24 dev pods
  ip link set pods up
  shadow /etc/resolv.conf "nameserver $NODE_ADDRESS"
  shadow /etc/hosts "127.0.0.1 localhost\n$NODE_ADDRESS node"

  # Mounted anew, the cgroups have our subtree as their root.
  umount --recursive /sys
  mount -t sysfs sysfs /sys
  mount -o remount,bind,ro /sys
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controller _; do
    folder=${controller#name=}
    mkdir "/sys/fs/cgroup/${folder:=unified}"
    case $controller in
      "") mount -t cgroup2 cgroup2 "/sys/fs/cgroup/$folder" ;;
      name=*) mount -t cgroup -o "none,$controller" cgroup "/sys/fs/cgroup/$folder" ;;
      *) mount -t cgroup -o "$controller" cgroup "/sys/fs/cgroup/$folder" ;;
    esac
  done </proc/self/cgroup

  # These belong to the whole machine, so kubelet gets files that say what it wants, and can change nothing.
  for folder in /proc/sys/{vm,kernel,fs}; do mount --bind -o ro $folder $folder; done
  for wanted in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    shadow "/proc/sys/${wanted%=*}" "${wanted#*=}"
  done

  # In memory: deleting the unpacked image from a disk can take minutes.
  for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
  mount --make-rshared / # unshare has made it private, so nothing spreads to the machine.
}

control_plane() {
  local key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2) token
  openssl req -x509 "${key[@]}" -subj /CN=api -addext subjectAltName=IP:$NODE_ADDRESS -keyout api.key -out api.crt 2>/dev/null
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  {
    kubectl config set-cluster test --server=https://$NODE_ADDRESS:6443 --certificate-authority=api.crt --embed-certs
    kubectl config set-credentials test --token="$token"
    kubectl config set-context test --cluster=test --user=test
    kubectl config use-context test
  } >/dev/null

  start etcd --data-dir /run/etcd
  start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=$NODE_ADDRESS \
    --advertise-address=$NODE_ADDRESS --service-cluster-ip-range=10.96.0.0/24 \
    --tls-cert-file=api.crt --tls-private-key-file=api.key --token-auth-file=tokens.csv --authorization-mode=RBAC \
    --service-account-issuer=https://kubernetes.default.svc --service-account-key-file=api.crt \
    --service-account-signing-key-file=api.key --kubelet-preferred-address-types=InternalIP
  within 180 kubectl get --raw /readyz
  start kube-scheduler --kubeconfig=kubeconfig --leader-elect=false --secure-port=0
  start kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 \
    --service-account-private-key-file=api.key --root-ca-file=api.crt --flex-volume-plugin-dir=/run/volume-plugins \
    --node-monitor-grace-period=10m
}

is_ready() { [ "$(kubectl get node node -o 'jsonpath={.metadata.name}{.spec.taints}')" = node ]; }

step "starting the cluster"
cd "$STATE"
machine
install -D -t /run/cni-config "$HARNESS/pods.conflist"
start containerd --config "$HARNESS/containerd.toml"
within 60 ctr version
{ for image in pause autotuab; do ctr --namespace k8s.io images import "$CACHE/$image.tar"; done; } >"$LOGS/import.log" &
importing=$!
control_plane
start kubelet --config "$HARNESS/kubelet.yaml" --kubeconfig kubeconfig --node-ip $NODE_ADDRESS --max-open-files "$(ulimit -Hn)"
start coredns -conf "$HARNESS/Corefile"
within 180 kubectl wait --for=condition=Ready node/node --timeout=1s
within 180 is_ready
wait $importing
step "ready"

cd "$PROJECT"
TEST_KUBECONFIG=$KUBECONFIG TEST_IMAGE=$IMAGE TEST_ADDRESS=$NODE_ADDRESS "$@"
step "finished"
