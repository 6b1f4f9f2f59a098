# shellcheck shell=bash disable=SC2154 # k8s/rehearse sets the variables.
# The moves and the checks of k8s/rehearse.

patience=${PATIENCE:-300}

kube() { kubectl --namespace "$namespace" "$@"; }
admin() { kube exec deployment/waystone-gateway -- waystone admin --json "$@"; }
step() { printf '%4d s  %s\n' $SECONDS "$1"; }
# A copy of standard error, which a failure inside wait_until can still reach.
exec 5>&2
fail() { echo "FAILED: $1" >&5; exit 1; }

wait_until() {
  local what=$1 deadline=$((SECONDS + patience))
  shift
  until "$@" >"$work/last-try" 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting until $what: $(<"$work/last-try")"
    sleep 1
  done
}

begin() {
  # This fails if it exists, so nothing that we did not make is ever deleted.
  kubectl create namespace "$namespace" --save-config >/dev/null
  work=$(mktemp -d)
  trap finish EXIT
}

finish() {
  local status=$? pod
  set +e
  # shellcheck disable=SC2046
  kill $(jobs -p) 2>/dev/null
  if ((status != 0)); then
    kube get pods --output wide
    kube get events --field-selector type=Warning | tail -n 20
    for pod in $(kube get pods --output name); do echo "---- $pod" && kube logs "$pod" --tail 20; done
  fi >&5 2>&5
  kubectl delete namespace "$namespace" --wait=false >/dev/null
  rm -rf "$work"
  exit $status
}

# apply KUSTOMIZATION [JSON_PATCH_OPERATION]...: in our namespace, and with our image.
apply() {
  local folder operation
  folder=$(mktemp -d "$work/kustomization.XXXXXX")
  ln -s "$1" "$folder/given"
  cat >"$folder/kustomization.yaml" <<END
namespace: $namespace
resources: [given]
patches:
  - target: {kind: Deployment|Job, labelSelector: app.kubernetes.io/name=waystone}
    options: {allowNameChange: true}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/image, value: "$image"}
END
  for operation in "${@:2}"; do echo "      - $operation"; done >>"$folder/kustomization.yaml"
  kubectl apply --kustomize "$folder" >/dev/null
}

# By way of the Service's port for browsers.
serves_the_game() {
  [[ $(kubectl get --raw "/api/v1/namespaces/$namespace/services/https:waystone-gateway:https/proxy/") == *.wasm* ]]
}

# start_bots ARGUMENTS [JSON_PATCH_OPERATION]...: on the host's network if the gateway is, as then there may be no other.
start_bots() {
  local on_host
  on_host=$(kube get deployment/waystone-gateway --output 'jsonpath={.spec.template.spec.hostNetwork}')
  apply "$k8s/load-test" "{op: replace, path: /spec/template/spec/containers/0/args, value: [bots, $1]}" \
    "{op: add, path: /spec/template/spec/hostNetwork, value: ${on_host:-false}}" "${@:2}"
}

start_raid() {
  raiders=$1
  start_bots "--count=$raiders, --duration=1h, --behaviour=raid" "{op: replace, path: /metadata/name, value: waystone-raid}"
}
stop_raid() { kube delete job/waystone-raid --cascade=foreground >/dev/null && raiders=0; }
raid_has() { kube logs job/waystone-raid | grep --count --fixed-strings "$1" >/dev/null; }
the_boss() { tell look && jq --compact-output --exit-status '[.units[] | select(.boss) | {id, health, max_health}] | select(length == 1)[0]' <<<"$answer"; }
sees_a_hurt_boss() { the_boss | jq --exit-status '.health < .max_health'; }

# The autoscaler is pinned too, or it would undo this.
scale_ashlands() {
  kube patch hpa "$ashlands" --patch "{\"spec\": {\"minReplicas\": $1, \"maxReplicas\": $1}}" >/dev/null
  kube scale deployment "$ashlands" --replicas "$1" >/dev/null
}

# Until those Deployments have rolled out, and their old pods have exited.
settle() {
  local deployment
  for deployment in $(kube get deployments --selector "$1" --output name); do
    kube rollout status "$deployment" --timeout "${patience}s" >/dev/null
  done
  wait_until "the old pods have exited" pods_satisfy "$1" 'all(.metadata.deletionTimestamp == null)'
}

pods_satisfy() { kube get pods --selector "$1" --output json | jq --exit-status ".items | $2"; }
has_one_pod_that_stays() { pods_satisfy land=Ashlands 'map(select(.metadata.deletionTimestamp == null)) | length == 1'; }
zone_ids() { admin zones | jq --raw-output '.[].id' | sort; }
are_unlisted() { admin zones | jq --exit-status --arg ids "$1" 'all(.id | inside($ids) | not)'; }

zones_use_the_configured_ports() {
  local name ports
  name=$(kube get deployment "$ashlands" --output 'jsonpath={.spec.template.spec.containers[0].envFrom[0].configMapRef.name}')
  ports=$(kube get configmap "$name" --output 'jsonpath={.data.WAYSTONE_PORT}')
  admin zones | jq --exit-status "length > 0 and all(.address | sub(\".*:\"; \"\") | tonumber | . >= ${ports%-*} and . <= ${ports#*-})"
}

bots_play_in_layers() {
  admin players | jq --compact-output 'map(select(.land == "Ashlands" and .state == "playing"))
    | [length, (map(.zone) | unique | length)]' | tee /dev/stderr | grep --fixed-strings "[$((bots + raiders)),$1]"
}

new_pod_fails_its_probe() {
  local pod
  pod=$(kube get pods --selector land=Ashlands --output json |
    jq --exit-status --raw-output --arg good "$image" '.items[] | select(.spec.containers[0].image != $good) | .metadata.name') &&
    kube get events --field-selector "involvedObject.name=$pod,reason=Unhealthy" --output json |
    jq --exit-status '[.items[].count] | add >= 2'
}

# A deleted pod shows its exit status only for an instant, so they are watched throughout.
record_exits() {
  kubectl --namespace "$namespace" get pods --selector "$zones" --watch --output \
    'jsonpath={.metadata.name} {.status.containerStatuses[0].state.terminated.exitCode}{"\n"}' >"$work/exits" &
}

exits_are_clean() {
  sort -u "$work/exits" | awk -v wanted="$1" '
    NF == 2 { print; if ($2 == 0) clean[$1]; else bad++ }
    END { for (pod in clean) count++; exit bad || count < wanted }'
}

# The bots' own count, from a line of their log that is written after this call.
next_tally() {
  local seen
  seen=$(tallies | wc -l)
  wait_until "the bots report" has_more_tallies_than "$seen"
  tallies | tail -n 1
}
tallies() { kube logs job/waystone-bots | jq --raw-input --compact-output 'fromjson? | objects | select(has("disconnects")) | {playing, disconnects}'; }
has_more_tallies_than() { (($(tallies | wc -l) > $1)); }

# One player, who is typed to on descriptor 3 and answers on 4.
start_console() {
  mkfifo "$work/typed" "$work/answered"
  kubectl --namespace "$namespace" exec --stdin deployment/waystone-gateway -- \
    waystone console --json --gateway "$(<"$work/secrets/gateway-url")" <"$work/typed" >"$work/answered" &
  exec 3>"$work/typed" 4<"$work/answered"
}
stop_console() { tell logout && exec 3>&- 4<&-; }
console_lists() { tell "$1" && jq --exit-status --arg name "$2" '.objects | any(.name | ascii_downcase == $name)' <<<"$answer" >/dev/null; }

tell() {
  local command
  for command; do
    echo "$command" >&3
    while read -r -t "$patience" answer <&4 || fail "the console did not answer: $command"; do
      case $(jq --raw-output '.event // .ok' <<<"$answer") in
        true) break ;;
        false | reconnecting | closed) fail "$command: $answer" ;;
      esac
    done
  done
}

# Deleting a pod always lets it drain, and nothing inside a container can kill its first process.
# So this runs beside it, as the same user, and knows the process by its pod's name.
kill_zone_of() {
  local pod node
  read -r pod node < <(kube get pods --selector "land=$1" --output json |
    jq --raw-output '.items[] | select(.metadata.deletionTimestamp == null) | "\(.metadata.name) \(.spec.nodeName)"')
  kube create --filename - >/dev/null <<END
apiVersion: v1
kind: Pod
metadata: {name: kill}
spec:
  nodeName: $node
  hostPID: true
  hostNetwork: true
  restartPolicy: Never
  securityContext: {runAsUser: 65532, runAsGroup: 65532}
  containers:
    - name: kill
      image: ${BUSYBOX_IMAGE:-docker.io/library/busybox:1.37}
      command: [sh, -c]
      args:
        - for pid in \$(pidof waystone); do
            grep -qs POD_NAME=$pod /proc/\$pid/environ && grep -qs zone /proc/\$pid/cmdline && kill -KILL \$pid && exit;
          done; exit 1
END
  wait_until "its exit status is 137" pods_satisfy "land=$1" \
    'any(.status.containerStatuses[0] | (.state.terminated // .lastState.terminated).exitCode == 137)'
}
