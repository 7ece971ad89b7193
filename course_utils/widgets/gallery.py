"""Rows of small images that the student marks as hits or misses."""

import traitlets

from course_utils.widgets.view import Scripted, front_end


class Gallery(Scripted):
    """Shows a `page`, as gallery.js reads it, and sends {image, mark} for each click."""

    _esm = front_end("dom.js", "gallery.js")
    _css = front_end("gallery.css")
    page = traitlets.Dict().tag(sync=True)
