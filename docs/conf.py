"""Settings of the manual's site, which `make docs` builds with Sphinx."""

project = "urbanlab"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
highlight_language = "bash"

# The notebook holds its outputs. `make docs` runs it first, to see that it still works.
nb_execution_mode = "off"

default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_google_docstring = False
napoleon_use_param = napoleon_use_rtype = False
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "urbanlab"
html_show_copyright = html_show_sphinx = html_copy_source = False
html_static_path = html_css_files = ["site.css"]

_USERS_METHODS = {"fit", "folds", "predict", "predict_proba", "save", "transform"}


def _is_internal(app, what, name, member, skip, options):
    """Of a class's members, the reference shows those that users call. The rest are Lightning's hooks."""
    is_exported = callable(member) and "." not in getattr(member, "__qualname__", ".")
    return skip or not (is_exported or name in _USERS_METHODS)


def setup(app):
    app.connect("autodoc-skip-member", _is_internal)
