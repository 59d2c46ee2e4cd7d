#!/bin/sh
# Starts gnome-calculator in guispec's fresh home, with the download of currency rates turned off.
set -eu
# Outside guispec, the setting would not count, or would overwrite the user's own.
settings=${XDG_CONFIG_HOME:?run this through guispec}/glib-2.0/settings
[ "${GSETTINGS_BACKEND:-}" = keyfile ] && [ ! -e "$settings/keyfile" ] || {
	echo "run this through guispec" >&2
	exit 2
}
mkdir -p "$settings"
printf '[org/gnome/calculator]\nrefresh-interval=0\n' >"$settings/keyfile"
exec gnome-calculator
