"""The app of the conformance suite."""

import os
import pathlib
import sys

from kit import GLib, Gtk, box, button, identified, named, put, run, show

store = pathlib.Path(GLib.get_user_data_dir(), "count")
count, echo = identified("count", store.read_text() if store.exists() else "0"), identified("echo")


def add():
    count.set_text(str(int(count.get_text()) + 1))
    store.write_text(count.get_text())


def crash():
    print("broken on purpose", file=sys.stderr, flush=True)
    os._exit(3)


locked, extra, agree = button("Locked", add), button("Extra", add), Gtk.CheckButton(label="Agree")
locked.set_sensitive(False)
agree.connect("toggled", lambda _: extra.set_visible(agree.get_active()))
name = named("GtkEntry", "Name")
name.connect("changed", lambda _: echo.set_text(name.get_text()))
later = button("Add later", lambda: GLib.timeout_add(200, add))
show(put(Gtk.Window(title="Fixture"), box(count, button("Add", add), later, locked, name, echo, extra, agree, button("Break", crash))))
extra.set_visible(False)
run()
