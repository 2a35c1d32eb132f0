"""Markdown and notebooks -> HTML pages that need no network: equations are drawn in advance."""

import base64
import re
from html import escape
from pathlib import Path
from typing import Any

import ziamath
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

ASSETS = Path(__file__).with_name("page")
# Nothing may load from elsewhere, whatever a page holds.
POLICY = (
    "default-src 'none'; img-src 'self' file: data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def _equation(latex: str, options: dict[str, Any]) -> str:
    display = options["display_mode"]
    drawn = ziamath.Latex(latex, size=19, inline=not display)
    source = base64.b64encode(drawn.svg().encode()).decode()
    drop = "" if display else f' style="vertical-align: {drawn.getyofst() - 1:.1f}px"'
    return f'<img alt="{escape(latex)}" src="data:image/svg+xml;base64,{source}"{drop}>'


MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(anchors_plugin, max_level=3)
    .use(dollarmath_plugin, renderer=_equation, allow_labels=False)
)


def markdown(text: str) -> str:
    return MARKDOWN.render(text).replace('class="math block"', 'class="equation"')


def notebook(cells: list[Any], with_code: bool) -> str:
    """Without code, printed text and cells tagged `notebook-only` are left out too."""
    parts = []
    for cell in cells:
        if not with_code and "notebook-only" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown":
            parts.append(markdown(cell.source))
            continue
        if with_code:
            parts.append(_code(cell.source))
        parts += [_output(o) for o in cell.outputs if with_code or o.output_type != "stream"]
    return "\n".join(parts)


def _code(source: str) -> str:
    """Code that only imports, draws or writes prose starts folded, so that the essay reads on."""
    code = highlight(source, PythonLexer(), HtmlFormatter(style="friendly"))
    folded = re.search(r"^\s*(import |from |say\(|save\(|write\()", source, re.M)
    return (
        f'<details class="code"{"" if folded else " open"}><summary>Code</summary>{code}</details>'
    )


def _output(output: Any) -> str:
    data = output.get("data", {"text/plain": output.get("text", "")})
    if "image/png" in data:
        source = f"data:image/png;base64,{data['image/png']}"
        return f'<p><img alt="A chart, described in the text" src="{source}"></p>'
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return markdown(data["text/markdown"])
    if "text/latex" in data:
        latex = data["text/latex"].strip("$").removeprefix(r"\displaystyle")
        return markdown(f"$${latex}$$")
    return f'<pre class="printed">{escape(data["text/plain"])}</pre>'


def page(title: str, body: str, before: str = "", after: str = "") -> str:
    body = re.sub(r"<table.*?</table>", r'<div class="scroll">\g<0></div>', body, flags=re.S)
    style = HtmlFormatter(style="friendly").get_token_style_defs(".highlight")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{escape(title)}</title>
<style>{(ASSETS / "style.css").read_text("utf-8")}{"".join(style)}</style>
{before}<main>{body}</main>{after}
<script>{(ASSETS / "tables.js").read_text("utf-8")}</script>
</html>
"""
