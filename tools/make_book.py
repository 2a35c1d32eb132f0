"""`make book`: the README, the notebooks with their stored outputs, and the docs, as one site."""

import posixpath
import re
import shutil
import sys
from html import escape
from pathlib import Path

import nbformat
import render

ROOT = Path(__file__).parents[1]
CONTENTS = ["README.md", "notebooks/README.md", "notebooks/*.ipynb", "docs/*.md", "data/README.md"]


def address(source: str) -> str:
    return re.sub(r"\.(md|ipynb)(?=$|#)", ".html", source.replace("README.md", "index.md"))


def body_of(source: str) -> str:
    if source.endswith(".md"):
        return render.markdown((ROOT / source).read_text("utf-8"))
    return render.notebook(nbformat.read(ROOT / source, 4).cells, with_code=True)


def relink(body: str, source: str, site: Path) -> str:
    """Point links at pages of the site, and copy in the other files that they name."""

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(
            posixpath.join(posixpath.dirname(source), link[2].partition("#")[0])
        )
        if not (ROOT / target).is_file():
            sys.exit(f"{source} links to {link[2]}, which does not exist.")
        if address(target) == target:
            (site / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / target, site / target)
        return f'{link[1]}="{address(link[2])}"'

    return re.sub(r'(href|src)="(?!#|\w+:)([^"]+)"', moved, body)


def build(site: Path) -> None:
    sources = [p.relative_to(ROOT).as_posix() for g in CONTENTS for p in sorted(ROOT.glob(g))]
    bodies = {source: relink(body_of(source), source, site) for source in sources}
    titles = [re.sub("<.*?>", "", re.findall("<h1.*?</h1>", body)[0]) for body in bodies.values()]
    for n, source in enumerate(sources):
        up = "../" * source.count("/")
        links = [
            f'<a href="{up}{escape(address(s))}">{t}</a>'
            for s, t in zip(sources, titles, strict=True)
        ]
        items = "".join(f"<li>{link}</li>" for link in links)
        contents = f"<nav><details><summary>Contents</summary><ul>{items}</ul></details></nav>"
        previous = f"← {links[n - 1]}" if n else ""
        following = f"{links[n + 1]} →" if n + 1 < len(links) else ""
        turn = f'<nav class="turn"><span>{previous}</span><span>{following}</span></nav>'
        target = site / address(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(render.page(titles[n], bodies[source], contents, turn), "utf-8")


if __name__ == "__main__":
    shutil.rmtree(ROOT / "build/book", ignore_errors=True)
    build(ROOT / "build/book")
    print("Open build/book/index.html")
