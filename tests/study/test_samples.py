"""The samples are studies as released versions saved them. They are never rewritten."""

import json
import zipfile
from pathlib import Path

import msgspec
import pytest

from clinicalc.analyses.registry import KINDS, analysis
from clinicalc.study.evaluate import Evaluator
from clinicalc.study.file import FORMAT, open_study

FOLDER = Path(__file__).parent / "samples"


def stored(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("study.json"))


def is_within(saved, opened):
    """A later version may have more fields, but none fewer."""
    if isinstance(saved, dict):
        return all(key in opened and is_within(value, opened[key]) for key, value in saved.items())
    if isinstance(saved, list):
        return len(saved) == len(opened) and all(map(is_within, saved, opened))
    return saved == opened


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.clinicalc")), ids=lambda path: path.stem)
def test_every_sample_opens_whole(path):
    study, evaluator, contents = open_study(path), Evaluator(), stored(path)
    assert is_within(contents["settings"], msgspec.to_builtins(study.settings))
    for saved, entry in zip(contents["analyses"], study.entries, strict=True):
        assert (saved["id"], saved["name"], saved["kind"]) == (entry.id, entry.name, entry.kind)
        assert is_within(saved["inputs"], msgspec.to_builtins(msgspec.structs.replace(entry.inputs, data=None)))
        assert evaluator.outcome(study, entry).whole().blocks


def test_the_first_sample_gives_the_reference_results():
    study, evaluator = open_study(FOLDER / "format-1.clinicalc"), Evaluator()
    found = {entry.id: evaluator.outcome(study, entry).result.values() for entry in study.entries}
    assert found[1]["sensitivity"].value == 44 / 51
    assert found[3]["at_prevalence"][0]["ppv"].value == pytest.approx(99 / 1098)
    assert found[4]["markers"][0]["auc"].value == pytest.approx(0.8920049858)
    assert found[5]["markers"][0]["auc"].value == pytest.approx(0.8931710615)
    assert found[6]["significant"]["bh"] == 4
    assert found[7]["sensitivity"].p == pytest.approx(0.001513719559)
    assert found[10]["rmse"] == pytest.approx(6.964077469)
    assert found[11]["for_sensitivity"] == 173


def test_the_current_format_has_a_sample_with_every_kind_and_field():
    """If this fails, the format has changed: see docs/study-file.md."""
    saved = {each["kind"]: set(each["inputs"]) for each in stored(FOLDER / f"format-{FORMAT}.clinicalc")["analyses"]}
    assert saved == {kind: set(analysis(kind).inputs.__struct_fields__) - {"data"} for kind in KINDS}
