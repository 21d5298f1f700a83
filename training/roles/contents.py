"""What a layout's boxes may have held: words for its text, and molecules that lead to each other."""

import math
from collections.abc import Callable
from random import Random

from rxnlens.engine.document import Figure, Item, Kind, Structure
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing import phrases
from rxnlens.training.drawing.lettering import plain

# Any of these may follow any other in a SMILES. Only how much two molecules share is ever asked of them.
_BLOCKS = """
    c1ccc(cc1) c1ccc(cc1) c1cc(OC)c(cc1) c1ccc(nc1) c1csc(n1) c1cc2ccccc2n1 C1CCC(CC1) C1CCN(CC1) C1CC(OC1) C1CC=C(C1)
    C(=O)N C(=O)O C(=O) C(O) C(C)(C) C=C C#C CC CO CN C(Cl) C(Br) C(F)(F) S(=O)(=O) [Si](C)(C) P(=O)(O) B(O) C(C#N)"""
_UNIT_BONDS = Drawing((Atom(0, 0), Atom(1, 0)), (Bond(0, 1),) * 5)
_LINE = 0.85  # bonds from one line of text to the next


def molecules(layout: Figure, rng: Random) -> dict[int, Structure]:
    """A product is its reactants with a block changed, an isomer of another product, or a fragment that fell off."""
    sizes = {
        item.id: max(round(math.sqrt(item.box.area) / 1.4), 1) for item in layout.items if item.kind is Kind.MOLECULE
    }
    blocks: dict[int, list[str]] = {}
    for reaction in layout.reactions:
        reagents = [n for n in reaction.conditions if rng.random() < 0.7]
        given = [n for n in (*reaction.reactants, *reagents) if n in sizes]
        made = sorted((n for n in reaction.products if n in sizes), key=lambda n: -sizes[n])
        earlier = [block for n in made for block in blocks.get(n, ())]
        for n in given:
            if n not in blocks:
                blocks[n] = _changed(earlier, sizes[n], rng)
        stock = [block for n in given for block in blocks[n]]
        for n in made:
            if n not in blocks:
                blocks[n] = _changed(stock, sizes[n], rng)
    for n in sizes.keys() - blocks.keys():
        is_related = blocks and rng.random() < 0.5  # a gallery's product, or else a ligand
        blocks[n] = _changed(rng.choice(list(blocks.values())) if is_related else [], sizes[n], rng)
    return {n: Structure("".join(each) * (rng.random() < 0.9), drawing=_UNIT_BONDS) for n, each in blocks.items()}


def _changed(stock: list[str], size: int, rng: Random) -> list[str]:
    size = max(size, round(len(stock) * rng.uniform(0.6, 1))) if size > 0.6 * len(stock) else size
    first = rng.randrange(max(len(stock) - size, 0) + 1)
    kept = stock[first : first + size]
    blocks = kept + rng.choices(_BLOCKS.split(), k=min(size - len(kept), 1) if kept else size)
    for _ in range(rng.choice((0, 1, 1, 1, 2))):
        blocks[rng.randrange(len(blocks))] = rng.choice(_BLOCKS.split())
    return blocks


def words(item: Item, layout: Figure, rng: Random) -> list[Item]:
    """The box as the text reader would cut it: conditions and species mostly whole, and all else line by line."""
    box = item.box
    is_condition = any(item.id in reaction.conditions for reaction in layout.reactions)
    is_species = any(item.id in reaction.reactants + reaction.products for reaction in layout.reactions)
    count = max(round(box.height / _LINE), 1)
    if item.kind is Kind.IDENTIFIER and box.width < 2.2 and count == 1:
        return [Item(0, item.kind, box, plain(phrases.identifier(rng)))]
    others = (phrases.label, phrases.legend, phrases.outcome, phrases.prose)
    maker: Callable[[Random], str] = phrases.condition if is_condition else rng.choice(others)
    maker = phrases.species if is_species else maker
    if rng.random() < 0.25:  # real words fit their role less well than ours
        maker = rng.choice((phrases.condition, phrases.species, phrases.name, *others))
    if is_condition and box.width > 2.5 and rng.random() < 0.1:
        mark = Item(0, Kind.TEXT, box._replace(x1=box.x0 + 0.6, y1=min(box.y0 + 0.6, box.y1)), phrases.step_letter(rng))
        return [mark, Item(0, Kind.TEXT, box._replace(x0=box.x0 + 1.1), plain(maker(rng)))]
    if is_species or (is_condition and rng.random() < 0.75):
        return [Item(0, Kind.TEXT, box, "\n".join(plain(maker(rng)) for _ in range(count)))]
    lines, pitch = [], box.height / count
    for row in range(min(count, 8)):
        inset, top = box.width * rng.uniform(0, 0.25) * (count > 1), box.y0 + row * pitch
        line = Box(box.x0 + inset, top, box.x1 - inset, top + pitch * (0.8 if count > 1 else 1))
        lines.append(Item(0, Kind.TEXT, line, plain(maker(rng))))
    return lines
