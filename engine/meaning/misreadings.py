"""One misread atom or bond of a generic scheme would cost its whole gallery. The rest of the figure may show it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from rdkit import Chem

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.chemistry.molfile import set_generic_name
from rxnlens.engine.document import Role
from rxnlens.engine.meaning.scheme import EXACT, Scheme
from rxnlens.engine.meaning.templates import Template

_VOTERS = 3, 8  # the fewest compounds of a gallery that can outvote its scheme, and the most that are asked
_MOST_TRIED = 16
_LEAST_CORE = 5  # atoms; a smaller one is found in almost anything once its bonds do not count
_MOST_CHANGES = 2


def with_reactants_mended(scheme: Scheme) -> Scheme:
    """Takes the runner-up reading of a reactant if only that has a group which the product has."""
    before = {name for each in scheme.members if each.role is not Role.PRODUCT for name in each.template.names}
    for index in scheme.indices(Role.REACTANT) if scheme.names - before else ():
        for template in _runners_up(scheme.templates[index]):
            if (
                set(template.names) - before
                and set(scheme.templates[index].names) <= set(template.names) <= scheme.names
            ):
                return scheme.changed({index: template}, "It rests on a runner-up reading of a generic reactant.")
    return scheme


def with_product_mended(scheme: Scheme, gallery: Sequence[Template]) -> Scheme:
    """Takes a slightly different generic product if most of the gallery fits that, and not what was read."""
    voters = gallery[: _VOTERS[1]]
    if len(voters) < _VOTERS[0] or not scheme.indices(Role.PRODUCT):
        return scheme
    index = scheme.indices(Role.PRODUCT)[0]
    fitting = _votes(scheme, voters, Role.PRODUCT)
    # A gallery of substrates is no evidence: they too differ from the product by a bond or two.
    if 2 * fitting >= len(voters) or 2 * _votes(scheme, voters, Role.REACTANT) >= len(voters):
        return scheme
    product, doubt = scheme.templates[index], "It fits only if the generic product is misread: check that."
    others = chain(_runners_up(product), _with_lost_group(scheme, product), _as_in_gallery(product, voters))
    tried = [scheme.changed({index: template}, doubt) for template in islice(others, _MOST_TRIED)]
    votes = [_votes(each, voters, Role.PRODUCT) for each in tried]
    return tried[votes.index(max(votes))] if 2 * max(votes, default=0) > len(voters) else scheme


def _votes(scheme: Scheme, voters: Sequence[Template], role: Role) -> int:
    """A small generic substrate is found in any product, so its votes count only where it has a core to speak of."""
    if role is Role.REACTANT and not any(
        len(scheme.pattern(index).atoms) >= _LEAST_CORE - 1 and scheme.templates[index].names
        for index in scheme.indices(role)
    ):
        return 0
    return sum(bool((built := scheme.with_compound(each, role)) and built.cost < EXACT) for each in voters)


def _runners_up(template: Template) -> Iterator[Template]:
    for drawing in template.structure.alternatives:
        if (structure := structure_from_drawing(drawing)).smiles:
            yield Template.of(replace(structure, confidence=template.structure.confidence))


def _with_lost_group(scheme: Scheme, product: Template) -> Iterator[Template]:
    """An R of the reactants that the product lacks may have been read as an element or a plain end there."""
    lost = [name for name in scheme.names - set(product.names) if name.startswith(("R", "Ar"))]
    for atom in product.mol.GetAtoms() if len(lost) == 1 else ():
        if atom.GetDegree() == 1 and atom.GetAtomicNum() and atom.GetBonds()[0].GetBondTypeAsDouble() == 1:
            mol = Chem.RWMol(product.mol)
            mol.ReplaceAtom(atom.GetIdx(), Chem.Atom(0))
            set_generic_name(mol.GetAtomWithIdx(atom.GetIdx()), lost[0])
            yield from _sanitised(product, mol)


def _as_in_gallery(product: Template, voters: Sequence[Template]) -> Iterator[Template]:
    """The product with the elements, charges and bonds that a compound of the gallery has in the same skeleton."""
    core = [atom.GetIdx() for atom in product.mol.GetAtoms() if atom.GetAtomicNum()]
    if len(core) < _LEAST_CORE:
        return
    bonds = [bond for bond in product.mol.GetBonds() if {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} <= set(core)]
    ends = [(core.index(bond.GetBeginAtomIdx()), core.index(bond.GetEndAtomIdx())) for bond in bonds]
    skeleton = Chem.RWMol()
    for _ in core:
        skeleton.AddAtom(Chem.AtomFromSmarts("*"))
    for number, pair in enumerate(ends):
        skeleton.AddBond(*pair)
        skeleton.ReplaceBond(number, Chem.BondFromSmarts("~"))
    ours = _features(product.mol, core, ends)
    seen = {tuple(ours)}
    for voter in voters[: _VOTERS[0]]:
        matches = voter.mol.GetSubstructMatches(skeleton, uniquify=False, maxMatches=500)
        for theirs in sorted((_features(voter.mol, match, ends) for match in matches), key=lambda f: _changes(ours, f))[
            :2
        ]:
            if _changes(ours, theirs) <= _MOST_CHANGES and tuple(theirs) not in seen:
                seen.add(tuple(theirs))
                yield from _sanitised(product, _with_features(product.mol, core, ends, theirs))


def _features(mol: Chem.Mol, core: Sequence[int], ends: list[tuple[int, int]]) -> list:
    """The element and charge of each atom, and then the kind of each bond."""
    atoms = [(atom.GetAtomicNum(), atom.GetFormalCharge()) for atom in map(mol.GetAtomWithIdx, core)]
    return atoms + [mol.GetBondBetweenAtoms(core[a], core[b]).GetBondType() for a, b in ends]


def _changes(ours: list, theirs: list) -> float:
    """One missed line changes every bond of an aromatic ring, so those count for little."""
    return sum(
        0.2 if Chem.BondType.AROMATIC in pair else 1 for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]
    )


def _with_features(mol: Chem.Mol, core: list[int], ends: list[tuple[int, int]], features: list) -> Chem.RWMol:
    mol = Chem.RWMol(mol)
    for atom, (element, charge) in zip(map(mol.GetAtomWithIdx, core), features, strict=False):
        atom.SetAtomicNum(element)
        atom.SetFormalCharge(charge)
        atom.SetIsAromatic(False)
        atom.SetNoImplicit(False)
    for (a, b), kind in zip(ends, features[len(core) :], strict=True):
        bond = mol.GetBondBetweenAtoms(core[a], core[b])
        bond.SetBondType(kind)
        bond.SetIsAromatic(kind == Chem.BondType.AROMATIC)
    return mol


def _sanitised(template: Template, mol: Chem.RWMol) -> Iterator[Template]:
    if not Chem.SanitizeMol(mol, catchErrors=True):
        yield Template(template.structure, mol.GetMol())
