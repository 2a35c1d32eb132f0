"""Sphinx's settings. tools/make_book.py puts this folder beside the notebooks and the docs."""

project = html_title = "skillbias"
author = "the skillbias maintainers"
extensions = ["myst_nb", "sphinx-mathjax-offline", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

exclude_patterns = ["originals"]  # the notebooks as they are offered for download
nb_execution_mode = "off"  # the notebooks are stored with their outputs
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 3
autodoc_typehints = "none"
napoleon_use_rtype = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],
}
html_static_path, html_css_files = ["style"], ["book.css"]
html_js_files = ["cards.js", "enlarge.js"]
html_context = {"default_mode": "light"}  # the figures are drawn on white
html_copy_source = False
html_show_copyright = False
