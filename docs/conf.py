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
napoleon_use_rtype = False
napoleon_use_ivar = True
add_module_names = True
python_maximum_signature_line_length = 400
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "urbanlab"
html_show_copyright = html_show_sphinx = html_copy_source = False
html_static_path = html_css_files = ["site.css"]
