#!/usr/bin/env bash
# Put an nginx for the proxy test in the folder given: the machine's own, or else the program out of
# Debian's package. Unpacking it needs no root, and leaves no service behind as installing it would.
set -euo pipefail
folder=$(cd "$1" && pwd)

if found=$(PATH=$PATH:/usr/sbin command -v nginx); then
    ln -sf "$found" "$folder/nginx"
    exit
fi
if ! command -v apt-get >/dev/null; then
    echo "The proxy test needs nginx. Install it (brew install nginx, dnf install nginx)." >&2
    exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial
apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
for package in nginx nginx-light; do  # before Debian 12 and Ubuntu 24.04, the program is in the second
    "${apt[@]}" download "$package"
    dpkg-deb --extract "$package"_*.deb root
    if [ -x root/usr/sbin/nginx ]; then break; fi
done
root/usr/sbin/nginx -v
mv root/usr/sbin/nginx "$folder/nginx"
