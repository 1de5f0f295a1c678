"""A comparison in sentences."""

from clinicalc.analyses.compare.findings import COMBINATIONS, RATES, Comparison
from clinicalc.report.style import interval_text, listed, opening
from clinicalc.stats.comparison import Contrast

_DEEDS = {"sensitivity": ("finds", "with"), "specificity": ("clears", "without")}


def results_paragraph(found: Comparison) -> str:
    style, (first, second), tables = found.style, found.names, found.tables
    sizes = [
        f"{style.counted(table.total, 'participant')} ({style.people(table.cases)} with the condition)"
        for table in (tables["first"], tables["second"])
    ]
    if found.paired:
        sentences = [f"{opening(first)} and {second} were compared in the same {sizes[0]}"]
    else:
        sentences = [f"{opening(first)} was assessed in {sizes[0]}, and {second} in a separate group of {sizes[1]}"]
    if found.left_out:
        verb = "was" if found.left_out == 1 else "were"
        sentences.append(f"Another {style.counted(found.left_out, 'row')} {verb} left out for a missing value")
    for key, contrast in found.contrasts.items():
        if contrast.p is None:
            sentences.append(f"{key.capitalize()} could not be compared")
            continue
        gap = style.estimate(contrast.difference, style.points)
        sentences.append(
            f"{key.capitalize()} was {style.phrase(contrast.first, style.percent)} for {first} and "
            f"{style.phrase(contrast.second, style.percent)} for {second}, a difference of {gap.text} percentage "
            f"points ({style.interval_label} {interval_text(gap)}; {style.p_phrase(contrast.p, found.alpha)})"
        )
    for key, rule in zip(COMBINATIONS, ("both tests", "either test"), strict=True) if found.paired else ():
        rates = [(rate, found.rates[key][rate]) for rate in RATES]
        known = [f"a {rate} of {style.phrase(value, style.percent)}" for rate, value in rates if value.method]
        sentences.append(f"Requiring {rule} to be positive gave {listed(known)}")
    return " ".join(f"{sentence}." for sentence in sentences)


def plain_words(found: Comparison) -> tuple[str, ...]:
    verdicts = [_verdict(found, key, contrast) for key, contrast in found.contrasts.items()]
    return *verdicts, _together(found) if found.paired else _apart(found)


def _verdict(found: Comparison, key: str, contrast: Contrast) -> str:
    style, (first, second), (deed, side) = found.style, found.names, _DEEDS[key]
    gap = contrast.difference
    if contrast.p is None or gap.lower is None or gap.upper is None:
        where = "" if found.paired else " in at least one group"
        return f"There is nobody {side} the condition{where}, so {key} cannot be compared."
    rates = [style.estimate(rate, style.percent).text for rate in (contrast.first, contrast.second)]
    text = f"{opening(first)} {deed} {rates[0]} of people {side} the condition, and {second} {rates[1]}."
    lower, upper = (style.points(abs(limit)).text for limit in (gap.lower, gap.upper))
    apart, significant = gap.lower > 0 or gap.upper < 0, contrast.p <= found.alpha
    if apart != significant:
        return f"{text} The evidence of a difference is borderline: the interval and the p-value disagree."
    if apart:
        better, least, most = (first, lower, upper) if gap.lower > 0 else (second, upper, lower)
        return f"{text} Chance is an unlikely explanation: {better} is probably better by {least} to {most} points."
    return (
        f"{text} This does not show a difference, nor that they are equal: {first} could be from {lower} points "
        f"worse to {upper} points better."
    )


def _together(found: Comparison) -> str:
    style = found.style
    both, either = (
        f"misses {style.counted(table.fn, 'case')} and gives {style.counted(table.fp, 'false alarm')}"
        for table in (found.tables[key] for key in COMBINATIONS)
    )
    return f"In this sample, acting only when both tests are positive {both}. Acting when either is positive {either}."


def _apart(found: Comparison) -> str:
    first, second = found.tables["first"], found.tables["second"]
    if (first.cases, first.controls) == (second.cases, second.controls):
        return (
            "Both groups have the same numbers with and without the condition. If they are the same patients, "
            "these intervals and p-values do not apply: compare the tests as “same patients” instead."
        )
    return "The tests were done in different people, so a difference may come from the patients as well as the tests."
