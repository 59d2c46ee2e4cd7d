"""One of each kind of widget. Each writes what happened to it into the label "log"."""

import locale
import os
import signal
import subprocess
import sys
import threading
import time

from kit import FOUR, Gdk, Gio, GLib, Gtk, box, button, identified, named, put, run, show

log = identified("log", "nothing")
say = log.set_text
window = Gtk.Window(title="Gallery")


def menus():
    model, file, recent, actions = Gio.Menu(), Gio.Menu(), Gio.Menu(), Gio.SimpleActionGroup()
    for menu, label in (file, "New"), (recent, "Notes"), (file, "Save-all-the-documents"), (file, "Print"), (file, "Quit"):
        action = Gio.SimpleAction(name=label)
        action.connect("activate", lambda action, _: os._exit(0) if action.get_name() == "Quit" else say(action.get_name()))
        actions.add_action(action)
        menu.append(label, "menu." + label)
    file.append_submenu("Recent", recent)
    model.append_submenu("File", file)
    window.insert_action_group("menu", actions)
    return Gtk.PopoverMenuBar.new_from_model(model) if FOUR else Gtk.MenuBar.new_from_model(model)


def second_window(title, modal):
    made = Gtk.Dialog(title=title, transient_for=window, modal=True) if modal else Gtk.Window(title=title)
    answer = named("GtkEntry", "Answer")
    answer.connect("activate", lambda _: (say("answered " + answer.get_text()), made.destroy()))
    content = box(answer, button("Close", made.destroy))
    if modal:
        made.get_content_area().append(content) if FOUR else made.get_content_area().add(content)
    else:
        put(made, content).set_default_size(400, 400)
    show(made)


def control(widget, kind, signal_name, handler):
    controller = kind() if FOUR else kind(widget=widget)
    controller.connect(signal_name, handler)
    if FOUR:
        widget.add_controller(controller)
    kept.append(controller)
    return controller


def pad():
    label = identified("pad", "Pad")
    made = label if FOUR else put(Gtk.EventBox(), label)
    made.set_size_request(120, 40)
    click = Gtk.GestureClick if FOUR else Gtk.GestureMultiPress
    control(made, click, "pressed", lambda gesture, count, *_: say(f"button {gesture.get_current_button()} x{count}")).set_button(0)
    control(made, Gtk.GestureLongPress, "pressed", lambda *_: say("long"))
    control(made, Gtk.GestureDrag, "drag-end", lambda _, x, y: x < -20 and say("swiped left"))
    return made


def drag_and_drop():
    source, target = Gtk.Button(label="Source"), Gtk.Button(label="Target")
    if FOUR:
        source.add_controller(Gtk.DragSource(content=Gdk.ContentProvider.new_for_value("parcel"), propagation_phase=Gtk.PropagationPhase.CAPTURE))
        drop = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
        drop.connect("drop", lambda _, text, *__: say("dropped " + text) or True)
        target.add_controller(drop)
    else:
        source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
        source.drag_source_add_text_targets()
        source.connect("drag-data-get", lambda _, __, data, *___: data.set_text("parcel", -1))
        target.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
        target.drag_dest_add_text_targets()
        target.connect("drag-data-received", lambda *event: say("dropped " + event[4].get_text()))
    return box(source, target, across=True)


def pane(child):
    made = put(Gtk.ScrolledWindow(), child)
    made.set_size_request(160, 120)
    return made


def table():
    rows = Gtk.ListStore(str, str)
    for number in range(16):
        rows.append([f"Row {number}", str(number * number)])
    view = Gtk.TreeView(model=rows)
    for column, title in enumerate(["Row", "Square"]):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=column))
    view.get_selection().connect("changed", lambda chosen: say(rows[chosen.get_selected()[1]][0]))
    return box(pane(view), button("Rename", lambda: rows.set_value(rows.get_iter_first(), 0, "Renamed")))


def colours():
    if FOUR:
        made = named("GtkDropDown", "Colour")
        made.set_model(Gtk.StringList.new(["Red", "Green", "Blue"]))
        made.connect("notify::selected", lambda *_: say(made.get_selected_item().get_string()))
        return made
    made = named("GtkComboBoxText", "Colour")
    for colour in "Red", "Green", "Blue":
        made.append_text(colour)
    made.set_active(0)
    made.connect("changed", lambda _: say(made.get_active_text()))
    return made


def tabs():
    made = Gtk.Notebook()
    for title in "One", "Two":
        made.append_page(Gtk.Label(label="Page " + title), Gtk.Label(label=title))
    return made


def covered():
    made = put(Gtk.Overlay(), button("Under", lambda: say("under")))
    made.add_overlay(button("Over", lambda: say("over")))
    return made


def hoverable():
    made = Gtk.Button(label="Hover", tooltip_text="A tip")
    made.connect("state-flags-changed", lambda *_: made.get_state_flags() & Gtk.StateFlags.PRELIGHT and say("hovered"))
    return made


def springy():
    """A toggle button that stays down for a moment as feedback, and ignores a click meanwhile."""
    made, presses = Gtk.ToggleButton(label="Spring"), []

    def toggled(_):
        if made.get_active():
            presses.append(GLib.timeout_add(100, made.set_active, False))
            say(f"sprung {len(presses)}")

    made.connect("toggled", toggled)
    return made


def work():
    """Answers from a thread that computes for a while, through an idle handler."""
    until = time.monotonic() + 0.1
    while time.monotonic() < until:
        pass
    GLib.idle_add(say, "worked")


def grow():
    if not FOUR:
        # The layout comes late, as on a busy machine.
        window.get_window().freeze_toplevel_updates_libgtk_only()
        GLib.timeout_add(70, window.get_window().thaw_toplevel_updates_libgtk_only)
    added = button("Grown", lambda: say("grown"))
    group.prepend(added) if FOUR else (group.pack_start(added, False, False, 0), group.reorder_child(added, 0), added.show())


def surroundings():
    locale.setlocale(locale.LC_ALL, "")
    say(f"{locale.str(1.5)} {time.strftime('%z', time.localtime(0))} {os.path.basename(os.getcwd())} {sys.argv[2:]}")


def keys(_, symbol, __, state):
    if state & Gdk.ModifierType.CONTROL_MASK and Gdk.keyval_name(symbol) in ("k", "K") or Gdk.keyval_name(symbol) == "F5":
        say("key " + Gdk.keyval_name(symbol))


kept = []
control(window, Gtk.EventControllerKey, "key-pressed", keys).set_propagation_phase(Gtk.PropagationPhase.CAPTURE)
group = box(button("Member", lambda: say("member")))
fixed, notes, amount = named("GtkEntry", "Fixed"), named("GtkTextView", "Notes"), named("GtkSpinButton", "Amount")
fixed.set_editable(False)
notes.set_size_request(100, 40)
amount.set_range(0, 99)
items = pane(box(*[button(f"Item {number}", lambda number=number: say(f"item {number}")) for number in range(12)]))
columns = box(
    box(pad(), drag_and_drop(), colours(), tabs(), covered(), springy(), fixed, notes, amount),
    box(items, table(), hoverable(), Gtk.ToggleButton(label="Bold")),
    box(
        button("Ask", lambda: second_window("Question", True)),
        button("Open", lambda: second_window("Second", False)),
        button("Work", lambda: threading.Thread(target=work).start()),
        button("Grow", grow),
        button("Disable", lambda: group.set_sensitive(False)),
        group,
        button("Surroundings", surroundings),
        button("Spawn", lambda: say(str(subprocess.Popen(["sleep", "600"]).pid))),
        button("Freeze", lambda: time.sleep(600)),
        button("Fault", lambda: os.kill(os.getpid(), signal.SIGSEGV)),
    ),
    across=True,
)
show(put(window, box(menus(), log, columns)))
run()
