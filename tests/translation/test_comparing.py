"""The checks of a translation notice what a translator may spoil, and allow what French needs."""

import pytest
from translating.comparing import code_faults, field_faults, prose_faults

ENGLISH = r"""## 1. Slack

Of 2,000 points, 12.5% have $\xi_i > 0.5$ at $(1.5, 10{,}000)$ $\text{if wrong}$. Try `C=0.1`,
and see [lesson 02](02_margins.ipynb#8.-Support-vectors)."""
FRENCH = r"""## 1. Écarts

En $(1{,}5\,;\,10\,000)$, 12,5 % des 2~000 points ont $\xi_i > 0{,}5$ $\text{si faux}$. Essayez
`C=0.1`, et voyez la [leçon 02](02_margins.ipynb#8.-Support-vectors).""".replace("~", "\u00a0")
CODE = 'print(f"{n:,} rows, {error:.2f} wrong", svm.fit(X, y).C)  # Fit.\n#check(f, "mine")'


def test_a_faithful_translation_has_no_fault():
    assert not list(prose_faults(ENGLISH, FRENCH, "fr"))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("12,5", "12,6", "numbers"),
        ("2\u00a0000", "2,000", "numbers"),
        ("C=0.1", "C=0,1", "numbers"),
        (r"\xi_i >", r"\xi_i <", "formulas"),
        ("0{,}5", "0{,}05", "formulas"),
        (r"10\,000", "10{,}000", "formulas"),
        ("#8.-Support", "#8.-Vecteurs", "links"),
        ("## 1", "### 1", "headings"),
        ("\n`C", "\n- `C", "items of lists"),
    ],
)
def test_a_slip_in_prose_is_named(old, new, kind):
    (fault,) = prose_faults(ENGLISH, FRENCH.replace(old, new), "fr")
    assert fault.startswith(f"the {kind} differ")


def test_code_may_change_its_words_and_their_order():
    french = 'print(f"erreur {error:6.2f} sur {n}", svm.fit(X, y).C)  # Ajuster.\n#check(f, "moi")'
    assert not list(code_faults(CODE, french))


@pytest.mark.parametrize(
    ("old", "new"),
    [("X, y", "y, X"), (".2f", ".1f"), ("{error", "{erreur"), ("#check", "#verifier"), ('g"', "g")],
)
def test_code_may_change_nothing_else(old, new):
    assert list(code_faults(CODE, CODE.replace(old, new)))


def test_a_message_keeps_its_fields():
    english = ["One gap in {name}.", "{n} gaps in {name}."]
    assert not list(field_faults(english, "{name} : {n} trou."))
    assert list(field_faults(english, "{n} trous."))
    assert list(field_faults(english, "{n} trous dans {name} et {nom}."))
