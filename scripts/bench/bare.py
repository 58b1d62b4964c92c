"""The yardstick: the least that a Textual app with a prompt can be."""

from textual.app import App
from textual.widgets import Footer, Input, Static


class Bare(App):
    def compose(self):
        yield Static("Ready")
        yield Input()
        yield Footer()

    def on_input_submitted(self, event):
        self.query_one(Static).update(f"Said {event.value}")
        event.input.clear()


if __name__ == "__main__":
    Bare().run()
