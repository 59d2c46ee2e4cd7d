# shellcheck shell=sh
# What the install scripts share. They run from the repository's root.

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
	if [ "$(id -u)" != 0 ]; then set -- sudo "$@"; fi
	echo "setup: running $*"
	"$@"
}

# need_debian PACKAGE... installs those that are missing. Elsewhere it names them, and leaves it to the tests to say what lacks.
need_debian() {
	if ! has apt-get; then
		echo "setup: the tests need what Debian calls: $*"
		return 0
	fi
	absent=
	for package in "$@"; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || absent="$absent $package"
	done
	[ -n "$absent" ] || return 0
	as_root apt-get update -q
	# shellcheck disable=SC2086 # Each package is one word.
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $absent
}
