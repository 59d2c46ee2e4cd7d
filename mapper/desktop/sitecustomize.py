"""Notes each exception that nothing caught, for guispec. Python imports this module as it starts.

A toolkit prints such an exception and goes on, and the print looks like that of one which the program handled.
"""

import os
import sys
import threading

NOTES = os.environ.get("GUISPEC_EXCEPTIONS")


def note(kind, error, trace):
    if not issubclass(kind, Exception):
        return
    import json
    import traceback

    try:
        message = str(error)
    except Exception:
        message = ""
    frames = [f"{frame.name} ({frame.filename}:{frame.lineno})" for frame in reversed(traceback.extract_tb(trace))]
    record = {"process": os.getpid(), "message": f"{kind.__name__}: {message}" if message else kind.__name__, "stack": "\n".join(frames)}
    try:
        with open(NOTES, "a", encoding="ascii") as notes:
            notes.write(json.dumps(record) + "\n")
    except OSError:
        pass  # The program's own behaviour must not change.


def audit(event, arguments):
    # An audit hook, since toolkits act differently once sys.excepthook is replaced.
    if event == "sys.excepthook":
        note(*arguments[1:])


def watch():
    print_exception = threading.excepthook

    def in_thread(raised):
        note(raised.exc_type, raised.exc_value, raised.exc_traceback)
        print_exception(raised)

    threading.excepthook = in_thread
    sys.addaudithook(audit)


def give_way():
    """Runs the module of this name that this one hides."""
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


if NOTES and hasattr(sys, "addaudithook"):
    watch()
give_way()
