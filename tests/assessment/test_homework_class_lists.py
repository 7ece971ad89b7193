"""Class lists, as people save them."""

import pytest
from openpyxl import Workbook

from course_utils.commands.arguments import CommandError
from course_utils.commands.homework.class_list import read_class
from course_utils.commands.homework.students import Student

NAMES = ["Éloïse de la Tour", "Wei Zhang"]
ROWS = "Éloïse,de la Tour,007\nWei,Zhang,008\n"
PLAIN = f"First name,Last name,ID number\n{ROWS}"
FORMS = {
    "plain": PLAIN.encode(),
    "Excel's UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "French Excel": f"Prénom,Nom,N° étudiant\n{ROWS}".replace(",", ";").encode("cp1252"),
    "Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "name and surname": f"Name,Surname,ID\n{ROWS}".encode(),
    "a title and a total": f"SVM class,,\n,,\n{PLAIN},,\nTotal,2,\n".encode(),
    "spaces and capitals": f"FIRST NAME,LAST NAME,ID\n{ROWS}".replace(",", " , ").encode(),
    "a repeated row": f"{PLAIN}Wei,Zhang,008\n".encode(),
    "a whole name beside a part": (
        "ID,Surname,Full name\n007,de la Tour,Éloïse de la Tour\n008,Zhang,Wei Zhang"
    ).encode(),
}


def read(folder, content):
    (folder / "class.csv").write_bytes(content)
    return list(read_class(folder / "class.csv"))


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_a_table(tmp_path, content):
    assert read(tmp_path, content) == [Student(NAMES[0], "007"), Student(NAMES[1], "008")]


@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_one_name_a_line(tmp_path, heading):
    assert read(tmp_path, (heading + "\n\n".join(NAMES)).encode()) == list(map(Student, NAMES))


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in [["Group A"], [], ["Student", "ID"], [NAMES[0], 20260007], [NAMES[1], "008"]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    expected = [Student(NAMES[0], "20260007"), Student(NAMES[1], "008")]
    assert list(read_class(tmp_path / "class.xlsx")) == expected


def test_moodles_grading_worksheet(tmp_path):
    content = b'Identifier,"Full name","Email address",Grade\n"Participant 71","Li Na",li@a.org,\n'
    assert read(tmp_path, content) == [Student("Li Na", "", "li@a.org", "71")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no student"),
        ("Name,ID\n", "names no student"),
        (ROWS, "No row names the columns"),
        ("Wei Zhang\nZHANG Wei\n", "Rows 1 and 2 .* cannot be told apart"),
        ("Name,ID\nAda,1\nWei,1\n", "Rows 2 and 3 .* cannot be told apart"),
        ("Name,ID\nAda,1\nWei,2\nBorel, Emile,3\n", "Row 4 has more cells"),
        ("Name,ID\nAda,2.02601E+11\n", "rounded the ID"),
        ("".join(f"Pupil {k}\n" for k in range(2001)), "more than 2000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_list_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(CommandError, match=message):
        read(tmp_path, content.encode())


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("SVM class\nAda Lovelace\nWei Zhang", 1),
        ("Pattern Recognition\n\nAda Lovelace\nWei Zhang", 1),
        ("Pattern recognition\nAda Lovelace\nWei Zhang", 1),
        ("Automne 2026\nAda Lovelace\nWei Zhang", 1),
        ("Nombre\nAna García\nLuis Pérez", 1),
        ("Opiskelija\nAino Virtanen\nEino Mäkinen", 1),
        ("Họ và tên\nNguyễn Văn An\nTrần Thị Bình", 1),
        ("Nachname, Vorname\nMüller, Anna\nKrause, Jan", 1),
        ("이름\n김민수\n이서연", 1),
        ("姓名\n张伟\n王芳", 1),
        ("Name\nAda Lovelace\nWei Zhang\n2 students", 4),
        ("Name\nAda Lovelace\nWei Zhang\nPrinted on 12/10/2026", 4),
        ("Name\nMonday group\nAda Lovelace", 2),
        ("Name,ID\nGroup A,Monday\nAda Lovelace,001", 2),
        ("Name,ID\nAda Lovelace,001\nErasmus,\nWei Zhang,002", 3),
        ("Nom;Prénom\nLovelace;Ada\nZhang;Wei\nEffectif;2", 4),
        ("Ada Lovelace\nGroup A\nWei Zhang", 2),
        ("Name\nAda Lovelace\nTD2\nWei Zhang", 3),
        ("Name,ID\nGroup A,\nAda Lovelace,001\nWei Zhang,002", 2),
        ("Name,ID\nAda Lovelace,001\nMonday 14:00\nWei Zhang,002", 3),
    ],
)
def test_a_row_that_may_be_no_student_stops_the_list(tmp_path, content, row):
    with pytest.raises(CommandError, match=f"Row {row} may not be a student.*heading Name"):
        read(tmp_path, content.encode())


@pytest.mark.parametrize("heading", ["", "Name\n", "Our class\n\nName\n"])
@pytest.mark.parametrize(
    "names",
    [["Lee, Ann", "de la Tour, Éloïse"], ["Lee, Ann"], ["Ann Lee", "Suharto", "O’Neil-Díaz, Jo"]],
)
def test_names_as_people_write_them(tmp_path, heading, names):
    assert read(tmp_path, (heading + "\n".join(names)).encode()) == list(map(Student, names))


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ("No.,Name,Student ID\n1,Ann Lee,4107", "4107"),
        ("ID,Name,Student ID\n1,Ann Lee,4107", "4107"),
        ("N°;Nom;N° étudiant\n1;Ann Lee;4107", "4107"),
        ("N°;Nom\n31;Ann Lee", ""),
        ("N°;Nom\n22104107;Ann Lee", "22104107"),
        ("Student No,Name of the student\n4107,Ann Lee", "4107"),
    ],
)
def test_a_row_number_is_no_id(tmp_path, capsys, content, number):
    assert read(tmp_path, content.encode()) == [Student("Ann Lee", number)]
    assert "Columns used. Names: 'N" in capsys.readouterr().out


@pytest.mark.parametrize("headings", ["Student No,Who", "Student,Apellido", "ID,Nombre"])
def test_numbers_do_not_stand_in_for_names_that_were_not_found(tmp_path, headings):
    with pytest.raises(CommandError, match="which column holds the names.*Head it Name"):
        read(tmp_path, f"{headings}\n4107,Ann Lee\n".encode())


@pytest.mark.parametrize(
    "content",
    [
        "Name;Vorname;Matrikelnummer\nMüller;Anna;1\nKrause;Jan;2",
        "Nom patronymique;Prénom\nMartin;Léa\nDupont;Paul",
        "Student,Name\ns12345,Ann Lee",
        "No.,Name,No.,Name\n1,Ann Lee,2,Bo Kim",
    ],
)
def test_half_of_the_names_is_not_taken_for_the_whole(tmp_path, content):
    with pytest.raises(CommandError, match="which column holds the names"):
        read(tmp_path, content.encode())


def test_a_student_below_a_blank_row_is_no_footnote(tmp_path):
    content = "Name,ID\nAnn Lee,41\nBo Kim,42\n\nMaria de Souza,\n\nSource: the registry"
    assert [s.name for s in read(tmp_path, content.encode())][2:] == ["Maria de Souza"]


FOREIGN = {
    "cp1250": ["Lech Wałęsa", "Antonín Dvořák", "Erdős Pál", "Ştefan Mureşan"],
    "cp1251": ["Иван Петров", "Чехов Антон"],
    "cp1253": ["Νίκος Παπάς"],
    "cp1254": ["Ayşe Yılmaz"],
    "cp1255": ["דוד כהן"],
    "cp1256": ["محمد علي"],
    "cp1257": ["Jānis Bērziņš"],
    "cp932": ["山田 太郎"],
    "cp936": ["张伟"],
    "cp949": ["김민수"],
    "mac_roman": ["Éloïse Noël"],
}
EACH = [(encoding, name) for encoding, names in FOREIGN.items() for name in names]


@pytest.mark.parametrize(("encoding", "name"), EACH)
def test_no_name_is_garbled_in_silence_and_a_good_list_is_recognised(
    tmp_path, capsys, encoding, name
):
    content = f"Name;ID\n{name};31\nAnn Lee;32\n"
    try:
        garbled, _ = read(tmp_path, content.encode(encoding))
    except CommandError as error:
        assert "CSV UTF-8" in str(error)
    else:
        said = capsys.readouterr().out
        assert "were assumed" in said and said.endswith(f"again.\n    {garbled.name}\n")
        assert Student(name).has_name_of(garbled)
    assert read(tmp_path, content.encode())[0].name == name
    assert "assumed" not in capsys.readouterr().out


@pytest.mark.parametrize("name", ["Wa³êsa", "Micha? Nowak", "Ã‰lodie", "Andr\ufffd", "???? ????"])
def test_a_name_that_holds_a_symbol_is_refused(tmp_path, name):
    with pytest.raises(CommandError, match="holds the symbol.*another encoding"):
        read(tmp_path, f"Name\n{name}\nAnn Lee".encode())


@pytest.mark.parametrize("written", ["020260007", "20 260 007", "20,260,007.00", "20260007.0"])
def test_an_id_is_the_same_however_a_spreadsheet_writes_it(written):
    assert Student("Ann", written).agreements(Student("Ann", "20260007")) == [True]
    assert Student("Ann", written).agreements(Student("Ann", "202600070")) == [False]
