"""A process with a second thread is never forked, so its workers start as they do on Windows and macOS."""

import threading

threading.Thread(target=threading.Event().wait, daemon=True).start()
