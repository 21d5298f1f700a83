"""From a model's words to reactions, with a model that says what the test tells it to."""

import json
from dataclasses import replace

import numpy as np
import pytest
from drawn_paper import coupling, text, two_steps
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rxnlens.engine.document import SURE, Arrow, Figure, Item, Kind, Role
from rxnlens.engine.editing.findings import check_reaction
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.vlm.answers import read_answer, write_answer
from rxnlens.engine.vlm.asking import AnswerError, SilenceError, is_looping
from rxnlens.engine.vlm.marks import marked, view_of
from rxnlens.engine.vlm.options import Form, Options
from rxnlens.engine.vlm.parser import PATIENCE, VlmParser
from rxnlens.engine.vlm.prompts import Manner

SCHEME = two_steps(1)  # molecules 1, 3 and 5 carry the marks 1, 2 and 3


class Parrot:
    name = "parrot"

    def __init__(self, answer):
        self.answer, self.questions = answer, []

    def ask(self, questions):
        self.questions += questions
        return [json.dumps(self.answer) if isinstance(self.answer, list) else self.answer] * len(questions)


def step(reactants, conditions, products):
    def entry(member):
        return {"type": "mol", "index": member} if isinstance(member, int) else {"type": "txt", "content": member}

    members = (reactants, conditions, products)
    return {role.value: list(map(entry, side)) for role, side in zip(Role, members, strict=True)}


RIGHT = [step([1], ["PCC, CH2Cl2"], [2]), step([2], ["MeMgBr", "THF"], [3])]


def parse(source, answer, figure=SCHEME, form=None, combined=False):
    return VlmParser(Options(form=form), combined=combined, backend=Parrot(answer)).parse([(source, figure)])[0]


def roles(figure):
    return [(each.reactants, each.conditions, each.products) for each in figure.reactions]


@pytest.mark.parametrize("form", Form)
@pytest.mark.parametrize("figure", [SCHEME, coupling(3)])
def test_the_answer_that_training_teaches_gives_the_figure_back(source, form, figure):
    answer = write_answer(figure, view_of(source, figure), form)
    assert parse(source, answer, figure, form).figure == figure
    assert roles(parse(source, answer, replace(figure, reactions=()), form).figure) == roles(figure)


@pytest.mark.parametrize(
    "answer",
    [
        f"```json\n{json.dumps(RIGHT, indent=2)}\n```",
        f"<think>Two arrows [1].</think>\nHere it is:\n```\n{json.dumps(RIGHT)}\n```",
        json.dumps({"reactions": RIGHT}),
        json.dumps(RIGHT).replace('"index": 2', '"index": "2"'),
        [*RIGHT, RIGHT[0]],
        [step([1], ["PCC", "CH₂Cl₂"], [2]), step([2], ["MeMgBr, THF"], [3])],
        [step([1], ["PCC, CH2CI2"], [2]), step([2, 2], ["MeMgBr", "THF", 3], [3])],
    ],
)
def test_other_spellings_of_the_right_answer(source, answer):
    assert parse(source, answer).figure == SCHEME


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (json.dumps(RIGHT)[:-30], "cut off"),
        ("[" + (json.dumps(RIGHT[0]) + ", ") * 9, "repeating"),
        ([RIGHT[0]] * 3, "repeating"),
        ("I see a reaction.", "not JSON"),
        ('{"reactants": []}', "not a list"),
        ([step([1], [], [4])], "molecule 4, but the figure has 3"),
        ([step([0], [], [1])], "molecule 0"),
        ([step([1], [], [1])], "no reaction in the answer"),
        ([{"reactants": [1], "products": [2]}], "no known form"),
        ([{"reactants": []}], "lacks"),
        (AnswerError("there is not enough memory"), "memory"),
    ],
)
def test_a_bad_answer_is_reported_and_the_layout_stands(source, answer, cause):
    parsed = parse(source, answer)
    assert parsed.figure == SCHEME
    assert parsed.failure.startswith("Scheme 1 on page 1: ")
    assert cause in parsed.failure


def test_of_two_equal_texts_the_one_at_the_arrow_is_meant(source):
    figure = replace(SCHEME, items=(text(8, "THF", 185, 144), *SCHEME.items), reactions=())
    answer = [step([1], ["THF"], [2]), step([2], ["THF"], [3])]
    assert roles(parse(source, answer, figure).figure) == [((1,), (8,), (3,)), ((3,), (7,), (5,))]


def test_words_that_are_not_in_print_are_kept_and_marked(source):
    figure = parse(source, [step([1], ["Dess-Martin"], [2])]).figure
    (reaction,) = figure.reactions
    assert [item.text for item in figure.members(reaction, Role.CONDITION)] == ["Dess-Martin"]
    assert reaction.confidence < SURE
    assert any("not found in print" in finding.message for finding in check_reaction(figure, reaction))


def test_an_identifier_matches_only_itself(source):
    def product(name):
        answer = [{"reactants": [{"structure": 1}], "conditions": [], "products": [{"identifier": name}]}]
        return parse(source, answer).figure.reactions[0].products

    assert product("3a") == (6,)
    assert product("3b") == (8,)


def test_labelled_sets_count_their_boxes_from_zero(source):
    figure = replace(SCHEME, items=tuple(replace(item, id=item.id - 1) for item in SCHEME.items), reactions=())
    assert roles(parse(source, RIGHT[:1], figure).figure) == [((0,), (1,), (2,))]


def test_a_crossed_arrow_stays_crossed(source):
    crossed = replace(SCHEME, reactions=tuple(replace(each, failed=True) for each in SCHEME.reactions))
    assert [each.failed for each in parse(source, [step([1], [], [2])], crossed).figure.reactions] == [True, True]


def test_combined_asks_only_where_the_layout_leaves_doubt(source):
    doubted = replace(SCHEME, reactions=(SCHEME.reactions[0], replace(SCHEME.reactions[1], confidence=0.6)))
    spare_arrow = replace(SCHEME, arrows=(*SCHEME.arrows, Arrow(((9, 9), (40, 9)))))
    parrot = Parrot(RIGHT)
    figures = [SCHEME, doubted, spare_arrow, replace(SCHEME, reactions=())]
    VlmParser(Options(), combined=True, backend=parrot).parse([(source, figure) for figure in figures])
    assert len(parrot.questions) == 3


def test_combined_keeps_what_is_sure_and_marks_every_difference(source):
    doubted = replace(SCHEME, reactions=(SCHEME.reactions[0], replace(SCHEME.reactions[1], confidence=0.6)))
    answer = [step([2], ["PCC"], [1]), step([2], ["MeMgBr"], [3]), step([3], [], [1])]
    figure = parse(source, answer, doubted, combined=True).figure
    assert roles(figure) == [((1,), (2,), (3,)), ((3,), (4,), (5,)), ((5,), (), (1,))]
    assert [each.problems[0].message for each in figure.reactions] == [
        "The model reads box 3 → box 1 with “PCC, CH2Cl2”.",
        "By its layout it reads box 3 → box 5 with “MeMgBr”, “THF”.",
        "Only the model finds this reaction.",
    ]
    assert all(each.confidence < SURE for each in figure.reactions)
    assert roles(parse(source, [], doubted, combined=True).figure) == roles(SCHEME)


def test_only_the_figure_whose_answer_is_garbled_is_asked_about_again(source):
    parrot = Parrot(RIGHT)  # it names three molecules, and the second figure has two
    smaller = replace(SCHEME, items=SCHEME.items[:3], reactions=SCHEME.reactions[:1])
    results = VlmParser(Options(), backend=parrot).parse([(source, SCHEME), (source, smaller)])
    assert [each.is_answer for each in results] == [True, False]
    assert [question.seed for question in parrot.questions] == [None, None, 1, 2]


def test_a_silent_model_is_given_up_on(source):
    parrot = Parrot(SilenceError("no answer"))
    results = VlmParser(Options(batch=1), backend=parrot).parse([(source, SCHEME)] * 6)
    assert len(parrot.questions) == PATIENCE
    assert all("no answer" in each.failure for each in results)


members = st.lists(st.integers(1, 3) | st.text(max_size=8) | st.sampled_from(["THF", "PCC", "3a"]), max_size=3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.builds(step, members, members, members), max_size=4), st.booleans())
def test_any_answer_gives_a_sound_figure(paper, answer, combined):
    doubted = replace(SCHEME, reactions=tuple(replace(each, confidence=0.7) for each in SCHEME.reactions))
    with open_source(paper) as source:
        figure = parse(source, answer, doubted, combined=combined).figure
    ids = [item.id for item in figure.items]
    assert len(set(ids)) == len(ids)
    assert figure.items[: len(SCHEME.items)] == SCHEME.items
    for before, along, after in roles(figure):
        assert before and after and set(before + along + after) <= set(ids)
        assert len(set(before + along + after)) == len(before + along + after)


@settings(derandomize=True, max_examples=100)
@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=3),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*Role, "type", "structure", "text"]), inner),
        max_leaves=8,
    )
)
def test_any_json_is_read_or_refused(value):
    try:
        assert isinstance(read_answer(json.dumps(value), 3), list)
    except AnswerError as error:
        assert "answer" in str(error)


def test_a_long_honest_answer_is_no_loop():
    assert not is_looping(json.dumps([step([n], ["THF"], [n + 1]) for n in range(40)]))
    assert is_looping('[{"text": "' + "ab" * 200)


@pytest.mark.parametrize("turns", [0, 1, 3])
def test_marks_lie_on_their_molecules_in_rows(tmp_path, turns):
    upright = Image.new("RGB", (600, 300), "white")
    places = {"red": (300, 20, 420, 140), "lime": (40, 70, 160, 190), "yellow": (170, 85, 290, 205)}
    boxes = []
    for colour, place in places.items():
        upright.paste(colour, place)
        alone = Image.new("1", upright.size)
        alone.paste(1, place)
        boxes.append(Box(*alone.rotate(90 * turns, expand=True).getbbox()))
    page = upright.rotate(90 * turns, expand=True)
    page.save(tmp_path / "a.png")
    items = tuple(Item(n, Kind.MOLECULE, box) for n, box in enumerate(boxes, 1))
    with open_source(tmp_path / "a.png") as source:
        view = view_of(source, Figure(1, Box(0, 0, *page.size), items, turns=turns))
    assert list(view.molecules.items()) == [(2, places["lime"]), (1, places["red"]), (3, places["yellow"])]
    assert view.picture.tobytes() == upright.tobytes()
    picture = np.array(marked(view))
    assert picture[135, 300:305].tolist() == [[0, 0, 255]] * 4 + [[255, 0, 0]]
    assert picture[21, 301].tolist() == [0, 0, 0]
    assert (picture[25:70, 305:330] == 255).all(axis=2).any()


def test_the_form_and_the_prompt(tmp_path):
    assert Manner.of(Options("songjhPKU/RxnCaption-VL")).form is Form.CHECKPOINT
    (tmp_path / "rxnlens.json").write_text('{"form": "bros", "prompt": "Learnt.", "most_pixels": 9}')
    assert Manner.of(Options(str(tmp_path))) == Manner(Form.BROS, "Learnt.", 9)
    (tmp_path / "own.txt").write_bytes(b"\xef\xbb\xbfMy {own} words.\r\n")
    assert Manner.of(Options(str(tmp_path), prompt=tmp_path / "own.txt")).prompt == "My {own} words."
    with pytest.raises(InputError, match="no such file"):
        Manner.of(Options(prompt=tmp_path / "gone.txt"))
