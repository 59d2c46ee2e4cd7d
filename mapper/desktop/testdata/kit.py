"""What the test programs share. Their first argument is the version of GTK: 3 or 4."""

import sys

import gi

FOUR = sys.argv[1] == "4"
gi.require_version("Gtk", "4.0" if FOUR else "3.0")
gi.require_version("Gdk", "4.0" if FOUR else "3.0")
from gi.repository import Gdk, Gio, GLib, Gtk


def load(markup):
    """Builds widgets from markup, where a child's accessible name is written <named>NAME</named>."""
    if FOUR:
        before, after = '<accessibility><property name="label">', "</property></accessibility>"
    else:
        before = '<child internal-child="accessible"><object class="AtkObject"><property name="accessible-name">'
        after = "</property></object></child>"
    markup = markup.replace("<named>", before).replace("</named>", after)
    return Gtk.Builder.new_from_string(f"<interface>{markup}</interface>", -1)


def identified(name, text=""):
    """Early GTK 4 has no accessible ids, so there the tests take the description for one."""
    described = f'<accessibility><property name="description">#{name}</property></accessibility>' if FOUR else ""
    label = load(f'<object class="GtkLabel" id="it">{described}</object>').get_object("it")
    label.set_text(text)
    if not FOUR:
        label.get_accessible().set_accessible_id(name)
    return label


def named(kind, name):
    return load(f'<object class="{kind}" id="it"><named>{name}</named></object>').get_object("it")


def button(label, act):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: act())
    return made


def put(parent, child):
    parent.set_child(child) if FOUR else parent.add(child)
    return parent


def box(*children, across=False):
    made = Gtk.Box(orientation=Gtk.Orientation.HORIZONTAL if across else Gtk.Orientation.VERTICAL, spacing=2)
    for child in children:
        made.append(child) if FOUR else made.add(child)
    return made


def show(window):
    window.present() if FOUR else window.show_all()
    return window


def run():
    GLib.MainLoop().run()
