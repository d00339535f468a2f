"""The base of every widget: one view, which works with a kernel or without one."""

import json
import re
from html import escape
from typing import Any, ClassVar

import anywidget

from playlab.viz.bundle import live_module, page_script

FORMAT = 1
"""The version of the HTML that notebooks store. js/runtime.js refuses a newer one."""

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"
CODE = re.compile(r'<script data-playlab-code="([\w-]+)">.*?</script>', re.DOTALL)

PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<meta name="color-scheme" content="light dark">
<script>if (matchMedia("(prefers-color-scheme: dark)").matches)
document.documentElement.dataset.theme = "dark";</script>
</head><body style="max-width: 60rem; margin: 1rem auto; padding: 0 1rem">{body}</body></html>
"""


class Widget(anywidget.AnyWidget):
    """A view drawn by `render({model, el, live})` in js/KIND.js, from this widget's synced traits.

    Its output has three forms: the live view; HTML that carries the same code and state, and so
    needs no kernel; and `still()` as plain text.
    """

    kind: ClassVar[str]

    needs_kernel = False
    """Set where Python and the view talk once it is shown. Other widgets are displayed as HTML
    even in JupyterLab, because a live view dies with its kernel and HTML is saved."""

    def __init__(self, **traits: Any) -> None:
        self._esm = live_module(self.kind)
        super().__init__(**traits)

    def still(self) -> str:
        """What the widget shows, as text that is the same on every run."""
        raise NotImplementedError

    def saved_state(self) -> dict[str, Any]:
        """What `model.get` returns when there is no kernel."""
        own = set(self.keys) - set(anywidget.AnyWidget.class_trait_names())
        return self.get_state(sorted(name for name in own if not name.startswith("_")))

    def html(self) -> str:
        """The widget as a fragment of HTML. The still shows wherever scripts may not run."""
        state = json.dumps(
            self.saved_state(), separators=(",", ":"), ensure_ascii=False, allow_nan=False
        ).replace("<", "\\u003c")
        return (
            f'<div class="playlab tex2jax_ignore mathjax_ignore" data-playlab-kind="{self.kind}"'
            f' data-playlab-format="{FORMAT}"><pre>{escape(self.still(), quote=False)}</pre>'
            f'<script type="application/json">{state}</script></div>'
            f"{code_tag(self.kind, page_script(self.kind))}"
        )

    def page(self, title: str = "Playlab") -> str:
        """The widget as a whole web page, which needs no other file."""
        return PAGE.format(title=escape(title), body=self.html())

    _ipython_display_ = None  # Colab's ipywidgets 7 has one, which would pass over the next method.

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) if self.needs_kernel else ({}, {})
        return {**data, "text/plain": self.still(), "text/html": self.html()}, metadata


def code_tag(kind: str, script: str) -> str:
    """The element that holds a widget's code. `CODE` finds it again."""
    return f'<script data-playlab-code="{kind}">{script}</script>'


def pack_outputs(notebook: Any) -> None:
    """Make a notebook's widget outputs fit to store, in place.

    Live views go, since their kernel will. The first widget of each kind gets the library's
    present code, and later ones only call it, so ten widgets cost little more than one.
    """
    seen: set[str] = set()

    def once(match: re.Match[str]) -> str:
        kind = match[1]
        script = "window.playlab?.mount();" if kind in seen else page_script(kind)
        seen.add(kind)
        return code_tag(kind, script)

    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if data.pop(LIVE_VIEW, None) is not None:
                output.get("metadata", {}).pop(LIVE_VIEW, None)
            if "text/html" in data:
                data["text/html"] = CODE.sub(once, "".join(data["text/html"]))
