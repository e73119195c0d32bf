#!/usr/bin/env bash
# A private LAN for tests, made of network namespaces. Needs root and iproute2.
#
#   lan.sh up NAME N          make hosts 1 to N; host I is 192.0.2.I
#   lan.sh run NAME I CMD...  become CMD on host I
#   lan.sh unplug NAME I      silently lose all of host I's traffic
#   lan.sh plug NAME I        bring it back
#   lan.sh readdress NAME I A give host I the address 192.0.2.A
#   lan.sh isolate NAME I...  these hosts stop hearing each other, as on guest Wi-Fi
#   lan.sh no-multicast NAME I...  no multicast reaches these hosts
#   lan.sh down NAME          kill what runs on the hosts, and delete them
#
# The switch has a namespace of its own and no host has a default route, so no packet can leave.
set -euo pipefail

usage() { sed -n '2,11s/^# \?//p' "$0" >&2; exit 2; }
(($# >= 2)) || usage
verb=$1 name=$2 switch=$2-switch
shift 2

port() { bridge -n "$switch" link set dev "port$1" "${@:2}"; }
namespaces() { ip netns list | cut -d' ' -f1 | grep -xE -- "$name-([0-9]+|switch)" || true; }

address() {
    ip -n "$name-$1" -4 address flush dev eth0
    ip -n "$name-$1" address add "192.0.2.$2/24" brd + dev eth0
    ip -n "$name-$1" route replace 224.0.0.0/4 dev eth0
}

up() {
    ip netns add "$switch"
    ip -n "$switch" link add br0 up type bridge mcast_snooping 0
    for i in $(seq "$1"); do
        ip netns add "$name-$i"
        ip -n "$switch" link add "port$i" type veth peer name eth0 netns "$name-$i"
        ip -n "$switch" link set "port$i" master br0 up
        ip -n "$name-$i" link set lo up
        ip -n "$name-$i" link set eth0 up
        address "$i" "$i"
    done
    # Carrier comes a moment after "up".
    for _ in $(seq 200); do
        (($(bridge -n "$switch" link | grep -c 'state forwarding') == $1)) && return
        sleep 0.05
    done
    echo "lan.sh: the ports of $name did not come up" >&2
    exit 1
}

down() {
    for namespace in $(namespaces); do
        ip netns pids "$namespace" | xargs -r kill -KILL 2>/dev/null || true
        ip netns delete "$namespace"
    done
}

case $verb in
up) up "$1" ;;
run) exec ip netns exec "$name-$1" "${@:2}" ;;
unplug) port "$1" state 0 ;;
plug) port "$1" state 3 ;;
readdress) address "$1" "$2" ;;
isolate) for i in "$@"; do port "$i" isolated on; done ;;
no-multicast) for i in "$@"; do port "$i" mcast_flood off; done ;;
down) down ;;
*) usage ;;
esac
