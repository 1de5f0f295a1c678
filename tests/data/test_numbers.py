import pytest

from clinicalc.data.numbers import read_count, read_number, read_p, read_percent
from clinicalc.errors import Incomplete, InputError


@pytest.mark.parametrize(
    "text", ["1000", "1,000", "1 000", "1\u00a0000", "1\u2009000", "1'000", "1.000", "１０００", "1e3"]
)
def test_a_thousand(text):
    assert read_count(text) == 1000


@pytest.mark.parametrize(
    ("text", "count"), [("12.0", 12), (" 0 ", 0), ("1.000.000", 10**6), ("1,00,000", 10**5), ("1,000,000,000", 10**9)]
)
def test_counts(text, count):
    assert read_count(text) == count


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,5", 0.5),
        ("−1.5", -1.5),
        ("1.234", 1.234),
        ("0,234", 0.234),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,567", 1234.567),
        ("2·5", 2.5),
        (".5", 0.5),
        ("1,5E-3", 0.0015),
        ("2 × 10³", 2000),
        ("110.10", 110.1),
    ],
)
def test_numbers(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "share"), [("0,5", 0.005), ("0,001%", 1e-5), ("1,234", 0.01234), ("100 %", 1), ("0", 0)]
)
def test_percentages(text, share):
    assert read_percent(text) == share


@pytest.mark.parametrize(
    ("text", "p"),
    [
        (".04*", (0.04, "")),
        ("p = 0.20", (0.2, "")),
        ("(P=.03)", (0.03, "")),
        ("0,03", (0.03, "")),
        ("3e-8", (3e-8, "")),
        ("3 × 10⁻⁸", (3e-8, "")),
        ("3x10-8", (3e-8, "")),
        ("1,000", (1, "")),
        ("0", (0, "")),
        ("<0.001", (0.001, "<")),
        ("P ≤ .05", (0.05, "<")),
        (".000", (0.001, "<")),
        ("0.0000", (0.0001, "<")),
        (">0.99", (0.99, ">")),
        ("0.31 (ns)", (0.31, "")),
    ],
)
def test_p_values(text, p):
    assert read_p(text) == p


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (read_count, "-1", "negative.*-1"),
        (read_count, "2.5", "not a whole"),
        (read_count, "0.500", "not a whole"),
        (read_count, "ten", "“ten” is not a number"),
        (read_count, "1 2", "not a number"),
        (read_count, "1000000001", "billion"),
        (read_number, "1,234", "1234 or 1.234"),
        (read_number, "nan", "not a number"),
        (read_number, "inf", "not a number"),
        (read_number, "1e999", "not a number"),
        (read_number, "1.2.3", "not a number"),
        (read_number, "10-20", "not a number"),
        (read_number, "1.10-12", "not a number"),
        (read_number, "01.02.2024", "not a number"),
        (read_percent, "150%", "between 0% and 100%"),
        (read_p, "1.5", "“1.5”.*between 0 and 1"),
        (read_p, "ns", "not a number"),
    ],
)
def test_refusals_name_the_cause(read, text, words):
    with pytest.raises(InputError, match=words) as caught:
        read(text)
    assert not isinstance(caught.value, Incomplete)


@pytest.mark.parametrize("read", [read_count, read_number, read_percent, read_p])
def test_blank_is_incomplete(read):
    with pytest.raises(Incomplete):
        read(" ")
