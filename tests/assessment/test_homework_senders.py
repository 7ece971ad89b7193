"""Who sent a file decides whose it is, and no file can change another student's mark."""

import csv
import itertools
import shutil
import zipfile

import pytest
from homework_class import ADA, EMILE, FROZEN, RIGHT, WEI, Class, upload, work_on

FULL, MISSING, STOLEN = ("6", ""), ("", "missing"), ("", "someone else's, wrong notebook")
SPOILT = [*RIGHT, 'answers.give("centre", [100, 100])']
MOODLE = f"""\ufeffIdentifier,"Full name","ID number",Status,Grade,"Maximum grade","Grade can be \
changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 71","{ADA}",001,"No submission",,100.00,Yes,-,-,"Well done"
"Participant 72","{EMILE}",002,"No submission",55.00,100.00,Yes,-,-,
"Participant 73","{WEI}",003,"No submission",40.00,100.00,Yes,-,-,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (55)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"Lovelace, Ada",001,A1,ada,S1,12
"Borel, Émile",002,A2,emile,S1,
"Zhang, Wei",003,A3,wei,S2,
"Student, Test",199,,5f2c9e,S1,
"""
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Last Access","Essay |12"
"Lovelace","Ada","ada","001","2026-09-01","12"
"Borel","Émile","e_ada","002","",""
"Zhang","Wei","wei","003","",""
"""
ATTEMPT = "Home_work 1_{}_attempt_2026-10-01-10-00-00"
# The list, and how the platform names a file that Ada sends, and one that Émile sends.
PLATFORMS = {
    "Moodle": (MOODLE, upload(ADA, 71, "{}"), upload(EMILE, 72, "{}")),
    "anonymous": (MOODLE, upload("Participant", 71, "{}"), upload("Participant", 72, "{}")),
    "Canvas": (CANVAS, "lovelaceada_1_901_{}", "borelemile_LATE_2_902_{}"),
    "Canvas, by name": (None, "lovelaceada_2_901_{}", "borelémile_5001_902_{}"),
    "Blackboard": (BLACKBOARD, ATTEMPT.format("ada") + "_{}", ATTEMPT.format("e_ada") + "_{}"),
    "folders, by surname": (None, "Lovelace/{}", "borel/{}"),
    "folders, by ID": (None, "week/1/001/{}", "week/1/002/{}"),
    "folders": (None, f"late/{ADA}/{{}}", f"BOREL Emile/{ADA}/{{}}"),
}


def results(group, files):
    group.mark(files, zipped=True)
    return {row["id"] or row["file"]: (row["total"], row["flags"]) for row in group.rows}


def imported(group, platform):
    with (group.out / f"marks-for-{platform}.csv").open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))


@pytest.mark.parametrize(("listed", "ada", "emile"), PLATFORMS.values(), ids=PLATFORMS)
def test_a_borrowed_copy_neither_lowers_nor_earns_its_owners_mark(tmp_path, listed, ada, emile):
    group = Class(tmp_path, *filter(None, [listed]))
    hers = {ada.format("mine.ipynb"): group.work(1)}
    for name in (group.copy(1).name, "lovelaceada_1_901_work.ipynb"):
        his = {emile.format(name): group.work(1, SPOILT)}
        assert results(group, hers | his) == {"001": ("6", "shared"), "002": STOLEN, "003": MISSING}
    his = {emile.format(group.copy(1).name): group.work(1)}
    assert results(group, his) == {"001": ("", "shared, missing"), "002": STOLEN, "003": MISSING}
    assert "not your copy" in group.feedback(2) and group.copy(2).name in group.feedback(2)


def test_whatever_a_friend_sends_under_any_name_the_owner_gets_their_mark_or_none(tmp_path):
    group = Class(tmp_path)
    own, spoilt = group.work(1), group.work(1, SPOILT)
    places = ["", "late/", f"{EMILE}/", upload(EMILE, 72, ""), upload("Participant", 9, "")]
    names = ["z.ipynb", group.copy(1).name, f"{ADA}.ipynb"]
    for mine, place, name in itertools.product(["a.ipynb", upload(ADA, 71)], places, names):
        total, flags = results(group, {mine: own, place + name: spoilt})["001"]
        assert (total, flags.rpartition(", ")[2]) in [("6", "shared"), ("", "conflict")]


def test_a_conflict_is_settled_as_its_note_says(tmp_path):
    group = Class(tmp_path)
    own, spoilt = group.work(1), group.work(1, SPOILT)
    assert group.mark({"a.ipynb": own, "Wei's.ipynb": spoilt})[ADA] == ("", "conflict")
    assert "folder with its sender's name" in group.rows[0]["notes"]
    assert "Wei" not in group.feedback(1) and "not a mark of zero" in group.feedback(1)
    marks = group.mark({f"{ADA}/a.ipynb": own, f"{WEI}/Wei's.ipynb": spoilt})
    assert marks[ADA] == ("6", "shared") and marks[WEI] == STOLEN


def test_equal_files_and_a_blank_copy_are_no_conflict(tmp_path):
    group = Class(tmp_path)
    files = {"a.ipynb": group.work(1), "b.ipynb": group.work(1), "c.ipynb": group.work(1, [])}
    assert group.mark(files)[ADA] == ("6", "duplicate")


def test_a_stranger_earns_nobody_a_mark_until_the_instructor_vouches_for_them(tmp_path):
    group, path = Class(tmp_path), upload("Augusta King", 79)
    files = {path: group.work(1), upload("Borel Emile", 72): group.work(2)}
    files[upload("Borel Emile", 72, "report.pdf")] = b"%PDF"
    marks = group.mark(files)
    assert marks[ADA] == ("", "shared, missing") and marks[path] == ("", "other sender")
    with zipfile.ZipFile(group.out / "feedback-for-moodle.zip") as packed:
        (name,) = packed.namelist()
        assert "_72_assignsubmission_file_/" in name
        assert packed.read(name).decode() == group.feedback(2)
    assert group.mark({f"{ADA}/{path}": group.work(1)})[ADA] == FULL


@pytest.mark.parametrize(
    ("listed", "path"),
    [
        (None, ATTEMPT.format("eborel") + "_a.ipynb"),
        (None, upload(f"{ADA} Wong", 72)),
        (None, upload("Participant", 72)),
        ("Email,ID\na@b.org,001\nc@d.org,002", upload(EMILE, 72)),
        (f"Name,ID\n{WEI},001\n{WEI},002", upload(WEI, 72)),
    ],
)
def test_a_sender_whom_the_list_cannot_confirm_is_flagged_and_sent_nothing(tmp_path, listed, path):
    group = Class(tmp_path, *filter(None, [listed]))
    assert results(group, {path: group.work(1)})["001"] == ("6", "unconfirmed")
    assert not list(group.out.glob("*.zip"))


def test_late_work_in_a_folder_replaces_what_the_platform_gave(tmp_path):
    group = Class(tmp_path, MOODLE)
    files = {upload(ADA, 71): group.work(1, SPOILT), f"{ADA}/a.ipynb": group.work(1, RIGHT * 9)}
    assert group.mark(files)[ADA] == ("6", "duplicate")


def test_no_stale_row_enters_moodles_worksheet(tmp_path, capsys):
    group = Class(tmp_path, MOODLE)
    assert group.issue(MOODLE.replace("100.00", "20.00").rpartition('"Participant 73')[0]) == 0
    sent = {upload(ADA, 71): 1, upload(EMILE, 82): 2, upload(WEI, 73): 3}
    group.mark({path: group.work(number) for path, number in sent.items()})
    assert imported(group, "moodle")[1:] == [["Participant 71", ADA, "20", "20.00", "-"]]
    assert f"No mark can be imported for {EMILE}, {WEI}." in capsys.readouterr().out


def test_namesakes_who_send_one_copy_get_no_total(tmp_path):
    group = Class(tmp_path, f"Name,ID\n{WEI},001\n{WEI},002\n")
    own, spoilt = group.work(1), group.work(1, SPOILT)
    assert results(group, {upload(WEI, 71): own, upload(WEI, 72): spoilt})["001"][0] == ""
    assert results(group, {f"{WEI} 001/a": own, f"{WEI} 002/a": spoilt})["001"] == ("6", "shared")


def test_a_loose_file_is_not_taken_for_one_of_canvas(tmp_path, capsys):
    group = Class(tmp_path)
    files = {"homework_2_2026_final.ipynb": group.work(1), "hw_2026_10_02.ipynb": group.work(2)}
    assert group.mark(files) == {ADA: FULL, EMILE: FULL, WEI: MISSING}
    assert "2 marked files have no known sender" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("headings", "maximum", "grades"),
    [
        (MOODLE.partition("\n")[0], "100.00", ["100", "66.67"]),
        (
            "Identifiant,Nom complet,Numéro d’identification,Statut,Note,Note maximale,La note "
            "peut être modifiée,Dernière modification (travail remis),Dernière modification "
            "(note),Feedback par commentaires",
            '"20,00"',
            ["20", "13.33"],
        ),
    ],
)
def test_moodles_worksheet_holds_the_marked_students_on_its_own_scale(
    tmp_path, headings, maximum, grades
):
    rows = MOODLE.partition("\n")[2].replace("100.00", maximum)
    group = Class(tmp_path, f"{headings}\n{rows}")
    group.mark({upload(ADA, 71): group.work(1), upload(EMILE, 72): group.work(2, SPOILT)})
    written, given = imported(group, "moodle"), next(csv.reader([headings.lstrip("\ufeff")]))
    assert written[0] == [given[k] for k in (0, 1, 4, 5, 8)]
    assert written[1:] == [
        ["Participant 71", ADA, grades[0], maximum.strip('"'), "-"],
        ["Participant 72", EMILE, grades[1], maximum.strip('"'), "-"],
    ]
    with zipfile.ZipFile(group.out / "feedback-for-moodle.zip") as packed:
        assert [name.split("_")[1] for name in packed.namelist()] == ["71", "72", "73"]


def test_canvas_gets_its_first_columns_and_the_points_possible(tmp_path, capsys):
    group = Class(tmp_path, CANVAS)
    assert len(group.copies()) == 3 and group.issue("Name,ID\nLate Comer,004\n") == 0
    group.mark({"borelemile_2_902_a.ipynb": group.work(2, SPOILT), "late.ipynb": group.work(4)})
    assert imported(group, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Tiny homework"],
        ["Points Possible", "", "", "", "", "6"],
        ["Borel, Émile", "002", "A2", "emile", "S1", "4"],
    ]
    assert "No mark can be imported for Late Comer" in capsys.readouterr().out


def test_blackboard_gets_usernames_and_its_receipts_are_ignored(tmp_path):
    group = Class(tmp_path, BLACKBOARD)
    files = {f"{ATTEMPT.format(login)}.txt": b"Name: ..." for login in ("ada", "wei")}
    files[f"{ATTEMPT.format('ada')}_a.ipynb"] = group.work(1, SPOILT)
    files[f"{ATTEMPT.format('ada').replace('10-01', '10-02')}_a.ipynb"] = group.work(1, RIGHT * 3)
    assert group.mark(files) == {ADA: ("6", "duplicate"), EMILE: MISSING, WEI: MISSING}
    assert imported(group, "blackboard") == [
        ["Last Name", "First Name", "Username", "Student ID", "Tiny homework"],
        ["Lovelace", "Ada", "ada", "001", "6"],
    ]


def test_a_round_of_format_1_gets_a_worksheet_once_it_is_given_the_list(tmp_path):
    shutil.copytree(FROZEN / "issued", tmp_path / "svm-homework")
    group = Class(tmp_path, MOODLE)
    group.mark({upload(ADA, 71): (FROZEN / "handed-in/work.ipynb").read_bytes()})
    assert imported(group, "moodle")[1][:3] == ["Participant 71", ADA, "83.33"]


def test_a_round_of_format_2_is_marked(tmp_path):
    shutil.copytree(FROZEN / "issued", tmp_path / "svm-homework")
    for file in FROZEN.with_name("homework_format_2").iterdir():
        shutil.copy(file, tmp_path / "svm-homework/tiny/archive")
    group = Class(tmp_path, "Name\nÉmile Borel\n")
    work = work_on(FROZEN / "handed-in/work.ipynb", [])
    group.mark({f"{ATTEMPT.format('ada')}_a.ipynb": work})
    assert imported(group, "blackboard")[1] == ["Lovelace", "Ada", "ada", "001", "5"]
