"""The figures that the roles network learns from, and learning from a reviewed project."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts_in_bonds import STEP, A, B, figure, text

from rxnlens.engine.document import ArrowKind, Reaction, Role, Status
from rxnlens.engine.reactions.evidence import ANSWERS, EVIDENCE
from rxnlens.engine.reactions.layout import parse_layout
from rxnlens.engine.runtime import SHIPPED_WEIGHTS
from rxnlens.training.corrections import ROLES_STEPS
from rxnlens.training.loop import Settings
from rxnlens.training.roles.reviewed import count_parsed_right
from rxnlens.training.roles.schemes import filled, invented
from rxnlens.training.roles.train import lessons, train


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10_000))
def test_a_made_up_figure_is_consistent(seed):
    made = filled(invented(Random(seed)), Random(seed))
    assert all(reaction.arrow in made.arrows for reaction in made.reactions)
    assert {n for each in made.reactions for role in Role for n in each.ids(role)} <= {item.id for item in made.items}
    assert lessons(made).shape[1] == len(EVIDENCE) + 1


def test_the_shipped_network_gets_most_made_up_reactions_right():
    made = [filled(invented(rng), rng) for rng in map(Random, range(30))]
    assert count_parsed_right(made, SHIPPED_WEIGHTS) > 0.75 * sum(len(each.reactions) for each in made)


@pytest.mark.parametrize("kind", ArrowKind)
def test_the_lesson_follows_the_arrow_as_drawn(kind):
    assert [ANSWERS[int(n)] for n in lessons(figure(A, B, replace(STEP, kind=kind)))[:, -1]] == [
        Role.REACTANT,
        Role.PRODUCT,
    ]


def test_a_habit_of_the_reviewer_is_learned(tmp_path):
    """This one does not count a yield under the arrow among the conditions."""

    def reviewed(n):
        drawn = figure(A, B, STEP, text("PCC", 6, -0.6 - n / 50), text(f"{60 + n}%", 6, 0.6 + n / 50))
        assert parse_layout(drawn)[0].conditions == (3, 4)
        return replace(drawn, reactions=(Reaction(1, (1,), (3,), (2,), STEP, status=Status.ACCEPTED),))

    unseen = [reviewed(n) for n in (3, 7, 11)]
    train(Settings(tmp_path, steps=ROLES_STEPS, start=SHIPPED_WEIGHTS), [reviewed(n) for n in range(0, 16, 2)])
    assert (count_parsed_right(unseen, SHIPPED_WEIGHTS), count_parsed_right(unseen, tmp_path)) == (0, 3)
