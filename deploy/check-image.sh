#!/usr/bin/env bash
# Build the real Dockerfile without a Docker engine or a registry, and load the app from it.
# Run by `make check-image`. Needs root, buildah, debootstrap and iproute2.
# docs/deploying.md says what this does and does not prove.
set -euo pipefail
cd "$(dirname "$0")/.."
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=vfs

if ! buildah inspect --type image gdlab-stand-in >/dev/null 2>&1; then
    base=$(buildah from scratch)
    root=$(buildah mount "$base")
    debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$root" >/dev/null
    # Trust whatever this machine trusts, in case packages come through a proxy.
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    buildah config --env PIP_CERT=/etc/ssl/certs/ca-certificates.crt --env PATH=/usr/sbin:/usr/bin "$base"
    buildah commit --quiet --rm "$base" gdlab-stand-in
fi

buildah build --quiet --format docker --pull-never --build-arg BASE=localhost/gdlab-stand-in --tag gdlab .
container=$(buildah from --pull-never localhost/gdlab)
trap 'buildah rm "$container" >/dev/null' EXIT
# A network of its own, so that the image's wildcard address opens nothing on this machine.
GDLAB_CONTAINER=$container unshare --net sh -ec 'ip link set lo up; exec .venv/bin/pytest -rP deploy/image_check.py'
