"""Buttons that go wrong, and buttons that only seem to."""

import os
import signal
import subprocess
import sys
import threading
import traceback

from kit import Gtk, box, button, put, run, show


def fail():
    raise ValueError("né\nagain")


def handle():
    try:
        fail()
    except ValueError:
        traceback.print_exc()


def in_thread():
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()


buttons = box(
    button("Raise", fail),
    button("Handle", handle),
    button("Thread", in_thread),
    button("Helper", lambda: subprocess.run([sys.executable, "-c", "1 / 0"], check=False)),
    button("Ask", lambda: subprocess.run(["sh", "-c", '"$@" &', "sh", sys.executable, "-B", *sys.argv, "question"], check=False)),
    button("Fault", lambda: os.kill(os.getpid(), signal.SIGSEGV)),
    button("Quit", lambda: os._exit(0)),
)
if "question" in sys.argv:
    buttons = box(button("Cancel", lambda: os._exit(1)))
show(put(Gtk.Window(title="Troubles"), buttons))
run()
