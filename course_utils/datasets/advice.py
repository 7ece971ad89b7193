"""Make a student's table fit for an SVM, saying aloud what was done to it and why."""

import re
from collections.abc import Collection, Hashable, Mapping

import numpy as np
import pandas as pd

from course_utils.console import say
from course_utils.datasets.identifiers import has_id_name, is_group, is_serial
from course_utils.datasets.tables.cells import quote
from course_utils.language import later, tr, trn

FEWEST_PER_CLASS = 8  # Two to test on, and at least one in each of five folds.
FEWEST_FOR_REGRESSION = 20
MOST_CLASSES = 30
MOST_ROWS = 2_000
_TARGET_NAME = re.compile(r"class|classe|label|target|cible|étiquette", re.IGNORECASE)
MOST_LISTED = 12
_WORD = re.compile(r"[^\W\d_]+")
_TEXTS_DIFFER = later("most of its texts differ, as names, dates and comments do")
FEWEST_WORDS = 5  # On average, in a free text. Names and dates have fewer.


class Advice(ValueError):
    """The lesson cannot go on with this table. A notebook shows the message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [tr("Stopped here. {reason}", reason=self)]


def prepare_table(
    table: pd.DataFrame,
    target: Hashable = None,
    *,
    task: str | None = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    max_rows: int | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Split a table into features `X` and target `y`, and print each decision taken.

    `y` is text for classification and numbers for regression. No decision looks at how a feature
    relates to the target, so this may come before the test set is put aside.

    Parameters
    ----------
    target : the column to predict. By default, UCI's target, a column with a name such as
        "class" or "label", or else the last column that is not free text.
    task : "classification" or "regression". By default, text is a class, and so is a number that
        takes two values, or at most ten whole ones.
    drop, keep : the columns to leave out, and those to keep even if they look useless.
    max_rows : a larger table is sampled. By default 2,000, or fewer beyond 100 features.
    """
    X, y, _ = select(table, target, task, drop, keep)
    width = sum(1 if is_number(X[name]) else min(X[name].nunique(), 20) for name in X.columns)
    limit = max_rows or int(round(MOST_ROWS * min(1, 100 / max(width, 1)) ** 0.5, -1))
    if len(y) > limit:
        kept = sample_rows(y, limit)
        say(
            tr(
                "Kept a random sample of {n:,} rows out of {total:,}: a kernel SVM's training time "
                "grows at least as the square of their number. Raise max_rows= if you can wait, or "
                "see lesson 09 for LinearSVC and Nystroem.",
                n=len(kept),
                total=len(y),
            )
        )
        X, y = X.iloc[kept], y.iloc[kept]
    describe(X, y)
    return X, y


def select(
    table: pd.DataFrame,
    target: Hashable,
    task: str | None,
    drop: Collection[str],
    keep: Collection[str],
    *,
    aside: str | None = None,
    free_text: bool = False,
) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """The features, the target, and the column `aside`, which is a feature only if in `keep`."""
    if task not in (None, "classification", "regression"):
        raise Advice(tr('task must be "classification" or "regression", not {task!r}.', task=task))
    roles, table = table.attrs, _plain(table)
    drop, keep = (_names(names) for names in (drop, keep))
    apart = [] if aside is None else [aside]
    if target is None:
        named = [*roles.get("targets", []), *filter(_TARGET_NAME.fullmatch, table.columns)]
        free = [name for name in table if name not in (*apart, *drop)] or list(table)
        last = next((name for name in reversed(free) if not _is_prose(table[name])), free[-1])
        target = next((name for name in named if name in free), last)
        say(tr("No target was named, so {name!r} is taken as the column to predict.", name=target))
    target = str(target)
    if unknown := [name for name in (target, *drop, *keep, *apart) if name not in table]:
        raise Advice(
            tr(
                "There is no column {name!r}. Choose among {choices}.",
                name=unknown[0],
                choices=list(table.columns),
            )
        )
    if target == aside:
        raise Advice(tr("{name!r} cannot both be predicted and rule the split.", name=target))

    for name in (target, *apart):
        if blanks := int(table[name].isna().sum()):
            say(
                trn(
                    "Left out {n} row with no value of {name!r}.",
                    "Left out {n} rows with no value of {name!r}.",
                    blanks,
                    name=name,
                )
            )
            table = table.dropna(subset=name)
    y = _as_target(table[target], task)
    table = table.loc[y.index]
    X = table.drop(columns=[target, *drop, *set(apart) - set(keep)])
    reasons = {name: _objection(X[name], roles) for name in X if name not in keep}
    if free_text:
        texts = [name for name, reason in reasons.items() if reason == _TEXTS_DIFFER]
        has_others = bool(keep) or not all(reasons.values())
        reasons |= {name: "" for name in texts if _is_wordy(X[name]) or not has_others}
    useless = [name for name, reason in reasons.items() if reason]
    for name in useless[:MOST_LISTED]:
        why = tr(reasons[name])
        say(
            tr(
                "Left out the column {name!r}: {reason}. keep=[{name!r}] keeps it.",
                name=name,
                reason=why,
            )
        )
    if rest := useless[MOST_LISTED:]:
        say(
            trn(
                "Left out {n} more column for such reasons: {names}.",
                "Left out {n} more columns for such reasons: {names}.",
                len(rest),
                names=quote(*rest),
            )
        )
    X = X.drop(columns=useless)
    if X.columns.empty:
        raise Advice(
            tr("No column is left to predict {name!r} from: the table needs features.", name=target)
        )
    return X, y, pd.Series() if aside is None else table[aside]


def sample_rows(y: pd.Series, size: int, *, least: int = FEWEST_PER_CLASS) -> np.ndarray:
    """The positions of about `size` random rows, with `least` of each class that has so many."""
    shuffled = y.reset_index(drop=True).sample(frac=1, random_state=0)
    if is_number(y):
        return np.sort(shuffled.index[:size])
    groups = shuffled.groupby(shuffled)
    quota = (groups.transform("size") * size / len(y)).round().clip(lower=least)
    return np.sort(shuffled.index[groups.cumcount() < quota])


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_free_text(column: pd.Series) -> bool:
    """Whether the column holds too many different texts to be a category."""
    values = 0 if is_number(column) else column.nunique()
    return (values > 10 and 2 * values > column.count()) or (values > 20 and _is_wordy(column))


def _is_wordy(column: pd.Series) -> bool:
    words = [len(_WORD.findall(text)) for text in column.dropna().iloc[:: 1 + len(column) // 500]]
    return bool(np.mean(words) >= FEWEST_WORDS)


def _is_prose(column: pd.Series) -> bool:
    return is_free_text(column) and _is_wordy(column)


def _names(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """The table with names that are text, and columns that are either text or finite floats."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise Advice(
            tr("The table must be a DataFrame with some rows, such as read_table returns.")
        )
    table = table.rename(columns=str).reset_index(drop=True).infer_objects()
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()]
        raise Advice(tr("Two columns are called {name!r}: rename one.", name=twice[0]))
    table.attrs = {}
    columns = {
        name: column.astype(float if is_number(column) else "str").where(column.notna())
        for name, column in table.items()
    }
    table = pd.DataFrame(columns)
    if infinite := int(np.isinf(table.select_dtypes("number")).to_numpy().sum()):
        say(
            trn(
                "Treated {n} infinite value as missing.",
                "Treated {n} infinite values as missing.",
                infinite,
            )
        )
        table = table.replace([np.inf, -np.inf], np.nan)
    return table


def _as_target(y: pd.Series, task: str | None) -> pd.Series:
    values = y.nunique()
    if values < 2:
        problem = (
            tr(
                "The column {name!r} holds only one class, {label}, and an SVM learns from a "
                "contrast.",
                name=y.name,
                label=quote(y.iloc[0]),
            )
            if values
            else tr(
                "The column {name!r} holds no value, and an SVM learns from a contrast.",
                name=y.name,
            )
        )
        remedy = tr(
            "Add rows of another class, or choose another target. To spot rows unlike those that "
            "you have, see scikit-learn's OneClassSVM."
        )
        raise Advice(f"{problem} {remedy}")
    if task is None and is_number(y):
        is_code = values == 2 or (values <= 10 and not (y % 1).any())
        task = "classification" if is_code else "regression"
        reading = (
            later('Read the {n} numbers in {name!r} as classes; if not, use task="regression".')
            if is_code
            else later(
                'Read the {n} numbers in {name!r} as a quantity; if not, use task="classification".'
            )
        )
        say(tr(reading, n=values, name=y.name))
    if task != "regression":
        return _common_classes(y.map("{:.15g}".format) if is_number(y) else y)
    if not is_number(y):
        raise Advice(
            tr(
                "Regression needs numbers, and {name!r} holds text: {example}.",
                name=y.name,
                example=quote(y.iloc[0]),
            )
        )
    if len(y) < FEWEST_FOR_REGRESSION:
        raise Advice(
            tr(
                "{n} rows are too few to train, tune and test a regression. Collect at least "
                "{least}, and hundreds if you can.",
                n=len(y),
                least=FEWEST_FOR_REGRESSION,
            )
        )
    return y


def _common_classes(y: pd.Series) -> pd.Series:
    sizes = y.value_counts()
    rare = sizes[sizes < FEWEST_PER_CLASS]
    if len(sizes) - len(rare) > MOST_CLASSES or (len(sizes) > 10 and 2 * rare.sum() > len(y)):
        raise Advice(
            tr(
                "{name!r} takes {n:,} values in {rows:,} rows, too many for classes. Group them "
                "into a few, or choose another target.",
                name=y.name,
                n=len(sizes),
                rows=len(y),
            )
        )
    if len(sizes) - len(rare) < 2:
        raise Advice(
            tr(
                "Training, tuning and testing need two classes of at least {least} rows, and "
                "{name!r} has {sizes}. Collect more rows, or merge classes.",
                least=FEWEST_PER_CLASS,
                name=y.name,
                sizes=sizes.to_dict(),
            )
        )
    if len(rare):
        say(
            tr(
                "Left out the classes too rare to tune and test on, with these numbers of rows: "
                "{sizes}. The model will never predict them. Collect {least} rows of each, or "
                "merge them into another class.",
                sizes=rare.to_dict(),
                least=FEWEST_PER_CLASS,
            )
        )
    return y[~y.isin(rare.index)]


def _objection(column: pd.Series, roles: Mapping[Hashable, str]) -> str:
    """Why this column should not be a feature, or nothing. It is translated where it is shown."""
    values = column.nunique()
    if column.name in roles.get("targets", []):
        return later("UCI lists it as another target")
    if column.name in roles.get("others", []):
        return later("UCI does not list it as a feature, and it may give the answer away")
    if column.nunique(dropna=False) == 1 or (is_number(column) and values == 1):
        return later("it never varies") if values else later("it is empty")
    if is_group(column):
        return later(
            "it seems to say whose each row is. If one individual has several rows, the test "
            "will flatter the model unless you split by group (lesson 06)"
        )
    if column.name in roles.get("ids", []) or has_id_name(column):
        return later("it looks like an id")
    if is_free_text(column):
        return _TEXTS_DIFFER
    return later("it only counts the rows, as a serial number does") if is_serial(column) else ""


def describe(X: pd.DataFrame, y: pd.Series, texts: Collection[str] = ()) -> None:
    """Print the task, the sizes, and what may make the score misleading."""
    numeric = sum(is_number(X[name]) for name in X.columns)
    task = (
        later(
            "Regression of {name!r} on {rows:,} rows and {features} ({numeric} numeric, {text} "
            "text), with {gaps}."
        )
        if is_number(y)
        else later(
            "Classification of {name!r} on {rows:,} rows and {features} ({numeric} numeric, {text} "
            "text), with {gaps}."
        )
    )
    features = trn("{n} feature", "{n} features", X.shape[1])
    gaps = trn("{n} missing value", "{n} missing values", int(X.isna().to_numpy().sum()))
    kinds = {"numeric": numeric, "text": X.shape[1] - numeric}
    say(tr(task, name=y.name, rows=len(y), features=features, gaps=gaps, **kinds))
    if texts:
        say(tr("Read as free text, word by word: {names}.", names=quote(*texts)))
    if not is_number(y):
        sizes = y.value_counts()
        say(tr("Rows per class: {sizes}.", sizes=sizes.to_dict()))
        if sizes.min() < 40:
            say(
                tr(
                    "{label!r} will have fewer than ten test rows, so its recall will be very "
                    "uncertain.",
                    label=sizes.idxmin(),
                )
            )
    if X.shape[1] > len(y):
        say(tr("There are more features than rows: a linear kernel may do as well, and is safer."))
    if (numeric or texts) and (repeats := int(pd.concat([X, y], axis=1).duplicated().sum())):
        say(
            tr(
                "Rows that repeat an earlier row: {n}. If they are copies and not coincidences, "
                "remove them from the table, or the test will flatter the model.",
                n=repeats,
            )
        )
