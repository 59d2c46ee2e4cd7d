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

# need_conda FOLDER PACKAGE... -- PROGRAM... installs packages from conda-forge into .cache/FOLDER, unless it has the programs, and links those into .cache/bin.
need_conda() {
	folder=$1 packages=
	shift
	while [ "$1" != -- ]; do
		packages="$packages $1"
		shift
	done
	shift
	mkdir -p .cache/bin
	for program in "$@"; do
		if [ ! -x ".cache/$folder/bin/$program" ]; then
			for conda in micromamba mamba conda ""; do
				if has "$conda"; then break; fi
			done
			if [ -z "$conda" ]; then
				echo "setup: the tests need $program, and micromamba, mamba or conda to install it with" >&2
				exit 1
			fi
			echo "setup: installing$packages with $conda"
			# shellcheck disable=SC2086 # Each package is one word.
			"$conda" create -q -y -p "$PWD/.cache/$folder" --override-channels -c conda-forge $packages
		fi
		ln -sf "../$folder/bin/$program" ".cache/bin/$program"
	done
}
