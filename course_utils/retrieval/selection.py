"""Decide whether to expand a query, with a model that has not seen it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

import pandas as pd
from sklearn.base import BaseEstimator

from course_utils.language import tr
from course_utils.retrieval.collection import Collection
from course_utils.retrieval.predictors import PREDICTORS
from course_utils.retrieval.text import shorten, stems, tokens, words

Fit = Callable[[pd.DataFrame, pd.Series], BaseEstimator]


class JudgedQueries:
    """Recognises a collection's judged queries. `labels` names those that find something."""

    def __init__(self, collection: Collection) -> None:
        self._queries = collection.queries
        self.ids = [query for query in collection.queries if collection.judgments.get(query)]
        self._by_terms = defaultdict(list)
        for query in self.ids:
            self._by_terms[_terms(collection.queries[query])].append(query)
        texts = {key: shorten(self._queries[key], 60) for key in self.ids}
        counts, self.labels = Counter(texts.values()), dict[Hashable, str]()
        for key in sorted(texts, key=lambda key: texts[key].casefold()):
            if not len(collection._index.parse(self._queries[key]).items):
                continue
            if counts[texts[key]] > 1:  # Two senses of a word: show a document of each.
                example = min(collection.documents[item] for item in collection.judgments[key])
                texts[key] += " " + tr("(as in {example})", example=shorten(example, 40))
            self.labels[key] = texts[key]

    def like(self, text: str) -> list[Hashable]:
        """The ids of those that the engine cannot tell from `text`: they have the same terms."""
        return self._by_terms.get(_terms(text), [])

    def same(self, text: str) -> list[Hashable]:
        """The ids of those that have the very words of `text`, whatever their case and order."""
        wanted = sorted(tokens(text))
        found = [key for key in self.like(text) if sorted(tokens(self._queries[key])) == wanted]
        return sorted(found, key=lambda key: self._queries[key] != text)


def ignored_words(collection: Collection, text: str) -> list[str]:
    """The words that play no part in a search: stop words, single letters and unknown words."""
    return [w for w in dict.fromkeys(tokens(text)) if not len(collection._index.parse(w).items)]


def _terms(text: str) -> tuple[str, ...]:
    return tuple(sorted(stems(words(text))))


class Selector:
    """Fits `fit(predictors, gain)` on a query table, leaving out the groups of given queries."""

    def __init__(self, collection: Collection, table: pd.DataFrame, fit: Fit) -> None:
        if not set(table.index) <= collection.queries.keys():
            raise ValueError(
                tr("A table holds queries of another collection. Pass this one's tables.")
            )
        self._group = collection.groups or {query: query for query in collection.queries}
        self._table, self._fit = table, fit
        self._models: dict[frozenset[Hashable], tuple[BaseEstimator | None, int]] = {}

    def score(
        self, predictors: dict[str, float], unseen: list[Hashable]
    ) -> tuple[float | None, int]:
        """The decision value, or None if training lacks a class, and the size of that training."""
        groups = frozenset(self._group[query] for query in unseen)
        if groups not in self._models:
            train = self._table.loc[[self._group[key] not in groups for key in self._table.index]]
            gain = train["ap_expanded"] - train["ap_original"]
            both = (gain > 0).any() and (gain < 0).any()
            model = self._fit(train[list(PREDICTORS)], gain) if both else None
            self._models[groups] = model, len(train)
        model, size = self._models[groups]
        if model is None:
            return None, size
        row = pd.DataFrame([predictors])
        row = row[list(getattr(model, "feature_names_in_", PREDICTORS))]
        return float(model.decision_function(row)[0]), size
