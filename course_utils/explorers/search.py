"""The search explorer: a query, its expansion, both rankings, and what the SVM would do."""

from collections.abc import Hashable, Iterable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure, SubFigure

from course_utils.language import later, tr, trn
from course_utils.retrieval import Collection, query_table, search
from course_utils.retrieval.evaluation import average_precision
from course_utils.retrieval.expansion import Feedback
from course_utils.retrieval.selection import Fit, JudgedQueries, Selector, ignored_words
from course_utils.retrieval.text import shorten
from course_utils.scenes.style import BLUE, INK
from course_utils.widgets.base import Explorer, Take
from course_utils.widgets.controls import Setting, Slider, button, choice, look, show, slider
from course_utils.widgets.view import Frame

COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100)
SHOWN_DOCUMENTS, SHOWN_TERMS = 10, 12
RECORDED_QUERIES = 120
NAMED = ("bramble", "feline, felid", "poplar, poplar tree")  # By lesson 08 and the lecture.
ONE_LINE = "white-space:nowrap; overflow:hidden; text-overflow:ellipsis; padding:0 4px"
HELPS = later("Expansion helps: AP {before:.3f} → {after:.3f}.")
HURTS = later("Expansion hurts: AP {before:.3f} → {after:.3f}.")
NO_EFFECT = later("Expansion changes nothing: AP {before:.3f} → {after:.3f}.")


class SearchExplorer(Explorer):
    """Search a collection with and without expansion, and ask an SVM which ranking to keep.

    `fit(X, gain)` takes predictors and the change in average precision, and returns a model whose
    `decision_function` is positive for "expand". A judged query is decided by a model fitted
    without its group. `tables` are results of `query_table`, which make their settings ready at
    once; a button computes the table of any other setting. `feedback` holds `search`'s options.

    `query`, `feedback_docs`, `feedback_terms` and `query_weight` can be assigned. `result` is what
    `search` returned, and `decision` the decision value (None when there is none).
    """

    size = (8.5, 3.0)
    query = Setting()
    feedback_docs = Setting()
    feedback_terms = Setting()
    query_weight = Setting()

    def __init__(
        self,
        collection: Collection,
        fit: Fit,
        *,
        tables: Iterable[pd.DataFrame] = (),
        query: str = "",
        **feedback: Any,
    ) -> None:
        search(collection, query, **feedback)  # Checks them, and builds the index.
        start = Feedback(**feedback)
        if not callable(fit):
            raise TypeError(
                tr("The second argument is a function fit(X, gain) that returns a model.")
            )
        self._collection, self._fit, self._judged = collection, fit, JudgedQueries(collection)
        self._selectors: dict[Feedback, Selector] = {}
        for table in tables:
            self._add(table)

        self._menu, labels = list(self._judged.labels), list(self._judged.labels.values())
        picker = choice(tr("Pick one"), None, [None])
        picker.options = [("", None), *zip(labels, range(len(labels)), strict=True)]
        picker.value = self._place(query)
        box = widgets.Text(query, continuous_update=False, **look(tr("Query")))
        picker.observe(lambda _: self._copy_picked(), "value")
        box.observe(lambda _: self._forget_picked(), "value")
        self._results, self._progress = widgets.HTML(), widgets.Output()
        controls = {
            "query": box,
            "picked": picker,
            "feedback_docs": Slider(tr("documents"), start.feedback_docs, COUNTS),
            "feedback_terms": Slider(tr("terms"), start.feedback_terms, COUNTS),
            "query_weight": slider(tr("weight λ"), start.query_weight, 0.0, 1.0, 0.1),
            "train": button(tr("Train for this setting"), self.train),
        }
        hint = tr(
            "Type a query and press Enter, or pick a judged one. ✓ marks a relevant document. "
            "Point at a document to read more of it."
        )
        super().__init__(controls, hint=hint, below=[self._progress, self._results])

    def train(self) -> None:
        """Run every judged query with the current setting, so that the SVM can learn from them."""
        if self._feedback() not in self._selectors:
            with self._progress:
                self._add(query_table(self._collection, **vars(self._feedback())))
                self._progress.clear_output()
        self.refresh()

    def recorded(self) -> list[Take]:
        """The sliders move for a few queries. Where an SVM is ready, many more can be picked."""
        named = [place for place in map(self._place, NAMED) if place is not None]
        if self._feedback() not in self._selectors:
            return [{"picked": named}, {"query_weight": ...}, {"feedback_docs": ...}]
        every = max(round(len(self._menu) / RECORDED_QUERIES), 1)
        return [
            {"picked": range(0, len(self._menu), every)},
            {"feedback_docs": ..., "query_weight": ...},
            {"feedback_terms": ...},
            {"picked": named, "query_weight": ...},
            {"picked": named, "feedback_docs": ...},
        ]

    def _place(self, query: str) -> int | None:
        """Where the menu first has this very text."""
        texts = [self._collection.queries[key] for key in self._menu]
        return texts.index(query) if query in texts else None

    def _add(self, table: pd.DataFrame) -> None:
        if "feedback" not in getattr(table, "attrs", {}):
            raise TypeError(tr("tables must be a list of tables as query_table returns them."))
        feedback = Feedback(**table.attrs["feedback"])
        self._selectors[feedback] = Selector(self._collection, table, self._fit)

    def _feedback(self) -> Feedback:
        return Feedback(self.feedback_docs, self.feedback_terms, self.query_weight)

    def _copy_picked(self) -> None:
        if (place := self.controls["picked"].value) is not None:
            self.controls["query"].value = self._collection.queries[self._menu[place]]

    def _forget_picked(self) -> None:
        place = self.controls["picked"].value
        if place is not None and self._collection.queries[self._menu[place]] != self.query:
            self.controls["picked"].value = None

    def picture(self) -> tuple[Frame, str]:
        self.decision: float | None = None
        self._relevant: frozenset[Hashable] = frozenset()
        if not 0 <= self.query_weight <= 1:
            self._results.value = ""
            return {}, tr("The weight λ must lie between 0 and 1.")
        self.result = search(self._collection, self.query, **vars(self._feedback()))
        selector = self._selectors.get(self._feedback())
        show(self.controls["train"], selector is None and bool(self._menu))
        ignored = shorten(", ".join(ignored_words(self._collection, self.query)), 80)
        notice = tr("The engine ignores: {words} (too common, short or unknown).", words=ignored)
        lines = [notice] if ignored else []
        if self.result.original.empty:
            self._results.value = ""
            return {}, "\n".join(
                [tr("Nothing found. Type a word that the documents hold."), *lines]
            )

        alike = self._judged.like(self.query)
        lines += [self._decide(selector, alike), self._judge(alike)]
        self._results.value = self._html()
        return {}, "\n".join(lines)

    def _decide(self, selector: Selector | None, alike: list[Hashable]) -> str:
        if not self._menu:
            return tr("No SVM: the collection has no judged query to learn from.")
        if selector is None:
            return tr(
                "No SVM for this setting yet. In the notebook, press “Train for this setting”."
            )
        self.decision, size = selector.score(self.result.predictors, alike)
        if self.decision is None:
            return tr(
                "No SVM: it needs a training query that expansion helps, and one that it hurts."
            )
        if self.decision > 0:
            action = tr("The SVM says: expand (f = {f:+.2f}).", f=self.decision)
        else:
            action = tr("The SVM says: do not expand (f = {f:+.2f}).", f=self.decision)
        if not alike:
            source = tr("It learnt from {size:,} queries.", size=size)
        elif self._collection.groups:
            source = tr("It learnt from {size:,} queries of other groups.", size=size)
        else:
            source = tr("It learnt from {size:,} other queries.", size=size)
        return f"{action} {source}"

    def _judge(self, alike: list[Hashable]) -> str:
        place, labels = self.controls["picked"].value, self._judged.labels
        found = self._judged.same(self.query) if place is None else [self._menu[place]]
        if not found:
            text = tr("This query has no judgments: read the rankings and judge for yourself.")
            if alike:
                text += " " + tr(
                    "The engine cannot tell it from “{query}”.", query=labels[alike[0]]
                )
            return text
        self._relevant = self._collection.judgments[found[0]]
        before = average_precision(self.result.original.index, self._relevant)
        after = average_precision(self.result.expanded.index, self._relevant)
        text = trn(
            "Judged as “{query}”, with {n} relevant document.",
            "Judged as “{query}”, with {n} relevant documents.",
            len(self._relevant),
            query=labels[found[0]],
        )
        effect = HELPS if after > before else HURTS if after < before else NO_EFFECT
        text += " " + tr(effect, before=before, after=after)
        if self.decision is None or after == before:
            return text
        right = (self.decision > 0) == (after > before)
        return text + " " + (tr("The SVM was right.") if right else tr("The SVM was wrong."))

    def _columns(self) -> dict[str, list[tuple[bool, str]]]:
        """Under each title, whether each top document is relevant, and its text."""
        rankings = {
            tr("Original query"): self.result.original,
            tr("Expanded query"): self.result.expanded,
        }
        return {
            title: [
                (key in self._relevant, self._collection.documents[key])
                for key in ranking.index[:SHOWN_DOCUMENTS]
            ]
            for title, ranking in rankings.items()
        }

    def _html(self) -> str:
        columns = ""
        for title, rows in self._columns().items():
            items = "".join(
                f'<div class="svm-hit" title="{escape(text[:1000])}" style="{ONE_LINE};'
                f'background:{BLUE + "33" if relevant else "none"}">'
                f"{escape(_line(rank, relevant, text, 200))}</div>"
                for rank, (relevant, text) in enumerate(rows, start=1)
            )
            columns += (
                f'<div class="svm-ranking" style="flex:1; width:0"><b>{title}</b>{items}</div>'
            )
        terms = _pairs(self.result.terms.head(SHOWN_TERMS).to_dict())
        if (more := len(self.result.terms) - SHOWN_TERMS) > 0:
            terms += " · " + tr("and {count} more", count=more)
        added, predictors = tr("Expanded terms"), tr("Predictors")
        return (
            '<div style="line-height:1.5; overflow-wrap:anywhere">'
            f"<div><b>{added}</b> {terms}</div>"
            f'<div style="display:flex; gap:12px; margin:6px 0">{columns}</div>'
            f'<div class="svm-detail"><b>{predictors}</b> {_pairs(self.result.predictors)}</div>'
            "</div>"
        )

    def draw(self, figure: Figure | SubFigure) -> str:
        plain: dict[str, Any] = {"va": "top", "size": 10.5, "parse_math": False}
        figure.text(
            0.02, 0.98, tr("Query: {query}", query=shorten(self.query, 90)), weight="bold", **plain
        )
        if self._results.value:
            terms = shorten(", ".join(self.result.terms.index[:SHOWN_TERMS]), 95)
            figure.text(0.02, 0.90, tr("Expanded terms: {terms}", terms=terms), **plain)
            for x, (title, rows) in zip((0.02, 0.51), self._columns().items(), strict=True):
                figure.text(x, 0.80, title, weight="bold", **plain)
                for rank, (relevant, text) in enumerate(rows, start=1):
                    line, color = _line(rank, relevant, text, 48), BLUE if relevant else INK
                    figure.text(x, 0.80 - 0.07 * rank, line, color=color, **plain)
        return self.status


def _line(rank: int, relevant: bool, text: str, width: int) -> str:
    return f"{rank}. {'✓ ' * relevant}{shorten(text, width)}"


def _pairs(values: Mapping[str, float]) -> str:
    return " · ".join(f"{escape(name)}&nbsp;{value:.2f}" for name, value in values.items())
