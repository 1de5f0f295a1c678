import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clinicalc.data.blocks import read_count_block, split_block
from clinicalc.errors import InputError

TABLE = (("90", "10"), ("5", "95"))


@pytest.mark.parametrize(
    "text",
    [
        "90\t10\r\n5\t95\r\n",
        "90 10\n5 95",
        "90,10,5,95",
        "90;10\n5;95",
        "90\n10\n5\n95",
        "90\t10\t5\t95",
        "TP\tFP\tFN\tTN\n90\t10\t5\t95",
        "TP\tFN\tFP\tTN\n90\t5\t10\t95",
        "TP = 90\nTN = 95\nFP = 10\nFN = 5",
        "True positives\t90\nFalse negatives\t5\nFalse positives\t10\nTrue negatives\t95",
        "90\t10\t100\n5\t95\t100\n95\t105\t200",
        "90\t10\t100\n5\t95\t100",
        "\tIll\tWell\nPositive\t90\t10\nNegative\t5\t95",
        ",Ill,Well\nPositive,90,10\nNegative,5,95",
        "Table 2\t\t\t\n\tIll\tWell\tTotal\nPositive\t90\t10\t100\nNegative\t5\t95\t100\nTotal\t95\t105\t200\nn = 200",
        "\tIll\tWell\nPositive\t90 (94.7%)\t10 (9.5%)\nNegative\t5 (5.3%)\t95 (90.5%)",
        "Positive\t90\t94.7%\t10\t9.5%\nNegative\t5\t5.3%\t95\t90.5%",
        "Table 3\nDisease No disease Total\nTest positive 90 (95) 10 (10) 100\nTest negative 5 (5) 95 (90) 100\n"
        "Total 95 105 200",
        "\t\tBiopsy\t\tTotal\n\t\tIll\tWell\t\nScan\tPositive\t90\t10\t100\nNegative\t5\t95\t100\nTotal\t95\t105\t200",
        "\t1\t0\n1\t90\t10\n0\t5\t95",
        "Test\t1\t0\tTotal\n1\t90\t10\t100\n0\t5\t95\t100\nTotal\t95\t105\t200",
        "| | Ill | Well |\n|---|---|---|\n| + | 90 | 10 |\n| - | 5 | 95 |",
        "\tSairas\tTerve\tYhteensä\nKyllä\t90\t10\t100\nEi\t5\t95\t100\nYhteensä\t95\t105\t200",
        "Positive\t90 (TP)\t10 (FP)\nNegative\t5 (FN)\t95 (TN)\nSensitivity\t0.947\t",
    ],
)
def test_finds_a_two_by_two_table(text):
    assert read_count_block(text, 2, 2).cells == TABLE


def test_keeps_labels():
    block = read_count_block("Test\tIll\tWell\tTotal\nPositive\t90\t10\t100\nNegative\t5\t95\t100\nTotal\t95\t105\t200")
    assert block == (TABLE, ("Positive", "Negative"), ("Ill", "Well"))


def test_third_row_is_kept_unless_it_is_the_total():
    assert read_count_block("90\t10\n5\t95\n2\t1", columns=2).cells == (*TABLE, ("2", "1"))
    assert read_count_block("90\t10\n5\t95\n95\t105", columns=2).cells == TABLE
    assert len(read_count_block("Positive\t1\t1\nNegative\t1\t1\nInvalid\t2\t2", columns=2).cells) == 3


@pytest.mark.parametrize("corner", ["", "Rating"])
def test_ratings_above_the_counts_are_labels(corner):
    block = read_count_block(f"{corner}\t1\t2\t3\tTotal\nNormal\t33\t6\t6\t45\nAbnormal\t3\t2\t2\t7", rows=2)
    assert block == ((("33", "6", "6"), ("3", "2", "2")), ("Normal", "Abnormal"), ("1", "2", "3"))


@pytest.mark.parametrize(
    "text",
    [
        "\t1\t2\t3\n1\t20\t4\t0\n2\t3\t15\t6\n3\t1\t2\t30",
        "1 2 3\n1 20 4 0\n2 3 15 6\n3 1 2 30",
        "1 2 3 Total\n1 20 4 0 24\n2 3 15 6 24\n3 1 2 30 33\nTotal 24 21 36 81",
    ],
)
def test_square_table_with_numbered_grades(text):
    grades = ("1", "2", "3")
    assert read_count_block(text) == ((("20", "4", "0"), ("3", "15", "6"), ("1", "2", "30")), grades, grades)


def test_an_empty_cell_stays_empty_and_in_place():
    assert read_count_block("\t10\n5\t95", 2, 2).cells == (("", "10"), ("5", "95"))
    assert read_count_block("90\t10\n5\t", 2, 2).cells == (("90", "10"), ("5", ""))


def test_thousands_in_a_line_from_a_pdf():
    assert read_count_block("Positive 99 1 000\nNegative 1 98\u202f901", 2, 2).cells == (
        ("99", "1000"),
        ("1", "98 901"),
    )


@pytest.mark.parametrize(("text", "words"), [("1\t2\t9\n4\t5\t6", "2 × 3"), ("hello", "No counts")])
def test_refuses_another_shape(text, words):
    with pytest.raises(InputError, match=words):
        read_count_block(text, 2, 2)


def test_split_block():
    assert split_block('a\t"two\nlines"\r\n\r\n5" tall\tb\r\n') == [["a", "two\nlines"], [""], ['5" tall', "b"]]
    assert split_block("Stage 2\np = 0.04\n0,5") == [["Stage 2"], ["p = 0.04"], ["0,5"]]
    assert split_block(" \n") == []


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'\t\t\n\n ,;|"()%1203', "Total", "a", "12", "-"]), max_size=25), st.booleans())
def test_any_text_gives_a_rectangle_or_a_message(parts, sized):
    try:
        cells = read_count_block("".join(parts), *((2, 2) if sized else ())).cells
    except InputError as error:
        assert str(error)
    else:
        assert len(set(map(len, cells))) == 1
