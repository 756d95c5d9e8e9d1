# shellcheck shell=bash
# install_packages NAME... installs those Debian packages, unless they are all there.
install_packages() {
    local installed as_root=(env DEBIAN_FRONTEND=noninteractive)
    installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" | grep -cx installed) || true
    ((installed < $#)) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --no-install-recommends "$@"
}
