"""Textual's terminal driver, for a terminal that `first_frame` already holds. Not for Windows."""

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from soloterm import first_frame


class TakeoverDriver(LinuxDriver):
    """It starts again after $EDITOR, and then there is nothing to take over."""

    _typed = b""
    _is_over_frame = False

    def start_application_mode(self) -> None:
        held = first_frame.hand_over()
        if held:
            self._typed, self._is_over_frame = held.typed, held.showing is not None
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if held:
            self.attrs_before = held.modes

    def write(self, data: str) -> None:
        if self._is_over_frame and data == first_frame.ALTERNATE_SCREEN:
            self._is_over_frame = False  # switching to it again would erase the frame
        else:
            super().write(data)

    def run_input_thread(self) -> None:
        typed, self._typed = self._typed, b""
        if typed:
            parser = XTermParser()
            for event in [*parser.feed(typed.decode(errors="replace")), *parser.feed("")]:
                self.process_message(event)
        super().run_input_thread()
