"""Translations for browser code, whose messages are written `tr("One string.", { fields })`."""

import json
import re

from course_utils.language import tr

MESSAGE = re.compile(r'\btr\(\s*("(?:[^"\\]|\\.)*")')
TR = r"""
const tr = (message, fields) =>
  (WORDS[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => fields[name]);
"""


def words_of(script: str) -> dict[str, str]:
    """A script's messages, each with its text in the current language."""
    return {message: tr(message) for message in map(json.loads, MESSAGE.findall(script))}


def with_words(script: str) -> str:
    """A script, after a definition of `tr` that speaks the current language."""
    words = json.dumps(words_of(script)).replace("<", "\\u003c")
    return f"const WORDS = {words};{TR}{script}"
