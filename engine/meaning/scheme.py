"""A generic reaction, and the concrete ones that a drawn compound or a set of values makes of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rdkit import Chem

from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name
from rxnlens.engine.document import Problem, Role, Structure, Variant
from rxnlens.engine.meaning.grafting import MisfitError, Piece, bare, fill, with_site
from rxnlens.engine.meaning.mapping import Counterpart, counterparts
from rxnlens.engine.meaning.matching import UNEXPLAINED, Fit, Pattern
from rxnlens.engine.meaning.templates import Template, variables_of
from rxnlens.engine.meaning.values import Filling, Values, over, placed

EXACT = UNEXPLAINED  # a fit that costs less needs nothing that the scheme does not show
_COUNTS = range(7)


class Built(NamedTuple):
    cost: float
    variant: Variant


class Member(NamedTuple):
    role: Role
    template: Template
    item: int = 0  # its id in the figure; 0 for a formula among the conditions


def filled_in(template: Template, values: Values) -> tuple[Structure, list[str]]:
    """The structure, and what went wrong."""
    template = template.with_counts(values)
    filling = Filling(template.mol, values)
    problems = list(filling.problems)
    for names, text in values.items():
        if template.floating.intersection(names) and text != "H" and not placed(text):
            problems.append(f"{names[0]} = {text} does not say where on the ring; one position is shown.")
    try:
        return (template.made(fill(filling.mol, filling.pieces)) if filling.pieces else template.structure), problems
    except MisfitError as error:
        return template.structure, [f"The values do not fit: {error}."]


class Scheme:
    def __init__(
        self, members: Sequence[Member], floating: frozenset[str] | None = None, doubts: Sequence[str] = ()
    ) -> None:
        """`doubts` hold for each of its variants."""
        self.doubts = doubts
        self.members = _with_names_agreed(members)
        self.templates = [member.template for member in self.members]
        self.names = {name for template in self.templates for name in template.names}
        self.variables = {name for template in self.templates for name in variables_of(template.structure)}
        self._counts = sorted(name for name in self.variables if len(name) == 1 and name.islower())
        self.floating = frozenset().union(*(each.floating for each in self.templates)) if floating is None else floating
        self._patterns: dict[int, Pattern] = {}
        self._counterparts: dict[tuple[int, int], list[Counterpart]] = {}

    def indices(self, role: Role) -> list[int]:
        return [index for index, member in enumerate(self.members) if member.role is role]

    def variant(self, made: Mapping[int, Structure], problems: Sequence[str] = ()) -> Variant:
        """The scheme, with those members replaced. A formula among the conditions counts only once it is concrete."""
        reactants, agents, products = [
            tuple(
                placeless(made.get(index) or self.templates[index].structure)
                for index in self.indices(role)
                if self.members[index].item or index in made
            )
            for role in Role
        ]
        return Variant(
            "", reactants, agents, products, problems=tuple(map(Problem, dict.fromkeys([*problems, *self.doubts])))
        )

    def with_values(self, values: Values, own: Mapping[int, Values] | None = None) -> Variant:
        """`own` holds, by item, the values that a molecule's own legend gives it."""
        made: dict[int, Structure] = {}
        problems = []
        for index, member in enumerate(self.members):
            structure, found = filled_in(member.template, over((own or {}).get(member.item, {}), values))
            made |= {index: structure} if structure is not member.template.structure else {}
            problems += found
        products = self.indices(Role.PRODUCT)
        # Locants are those of the product, whose numbering may differ from its reactant's.
        if products and products[0] in made and any(map(placed, values.values())) and not own:
            built = self.with_compound(Template.of(made[products[0]]), Role.PRODUCT)
            if built and built.cost < EXACT and not any(each.generic_names for each in built.variant.reactants):
                _, problems = filled_in(self.templates[products[0]], values)
                return replace(built.variant, problems=tuple(map(Problem, [*problems, *self.doubts])))
        return self.variant(made, problems)

    def with_fragment(self, fragment: Template) -> Variant | None:
        """A group drawn with a wavy cut, for the only generic group of the scheme."""
        if len(self.names) != 1 or fragment.names.count("*") != 1:
            return None
        group = bare(fragment.mol)
        next(atom for atom in generic_atoms(group) if generic_name(atom) == "*").SetIsotope(1)
        pieces = [Piece(tuple(self.names), group)]
        try:
            confidence = fragment.structure.confidence
            made = {
                i: each.made(fill(each.mol, pieces), confidence) for i, each in enumerate(self.templates) if each.names
            }
        except MisfitError:
            return None
        return self.variant(made, [problem.message for problem in fragment.structure.problems])

    def with_compound(self, compound: Template, role: Role) -> Built | None:
        """The reaction that has this compound in that role, if it is a case of the generic one."""
        best: Built | None = None
        for penalty, doubt, scheme in self._readings():
            if best and best.cost <= penalty + 0.3:
                break
            for index in scheme.indices(role):
                fit = scheme.pattern(index).fit(compound)
                if fit and (not best or penalty + fit.cost < best.cost):
                    variant = scheme.transplanted(index, compound, fit, doubt)
                    best = Built(penalty + fit.cost, variant) if variant else best
        return best

    def pattern(self, index: int) -> Pattern:
        if index not in self._patterns:
            self._patterns[index] = Pattern(self.templates[index], self.floating)
        return self._patterns[index]

    def transplanted(self, source: int, compound: Template, fit: Fit, doubt: str = "") -> Variant | None:
        """Gives the groups that were found in one member to all the others."""
        mols = self._with_sites(source, fit)
        if mols is None and (named := self._as_lost_group(source, fit)):
            return self.transplanted(source, compound, named, "The generic drawing lacks one of its groups.")
        if mols is None:
            return None
        problems = [doubt] if doubt else []
        if not all(site.is_expected for site in fit.sites):
            problems.append("It has a substituent that the generic scheme lacks, which was carried over.")
        if fit.is_ambiguous:
            problems.append("It fits the generic drawing in more than one place, or either way round.")
        made = {source: compound.structure}
        try:
            for index, template in enumerate(self.templates):
                if index != source and (mols[index] is not template.mol or template.names):
                    made[index] = template.made(fill(mols[index], fit.pieces), compound.structure.confidence)
            if self._differs_in_configuration(source, compound, fit):
                problems.append("Its configuration differs from the generic drawing's, which the others keep.")
        except MisfitError:
            return None
        variant = self.variant(made, problems)
        if self.members[source].role is Role.PRODUCT:
            # The scheme's other products are isomers or by-products, which have entries of their own if they formed.
            return replace(variant, products=(placeless(compound.structure),))
        return variant

    def _differs_in_configuration(self, source: int, compound: Template, fit: Fit) -> bool:
        """Only where a reactant has stereocentres, which might then differ too."""
        has_centres = ["@" in each.structure.smiles for each in self.templates]
        is_whole = not fit.sites and all(set(piece.names) <= set(self.templates[source].names) for piece in fit.pieces)
        if not is_whole or not has_centres[source] or sum(has_centres) < 2 or "@" not in compound.structure.smiles:
            return False
        expected = fill(self.templates[source].mol, fit.pieces)
        Chem.AssignStereochemistry(expected, cleanIt=True, force=True)
        for ours, theirs in enumerate(compound.mol.GetSubstructMatch(expected)):
            if compound.mol.GetAtomWithIdx(theirs).GetChiralTag() == Chem.ChiralType.CHI_UNSPECIFIED:
                expected.GetAtomWithIdx(ours).SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
        return not compound.mol.HasSubstructMatch(expected, useChirality=True)

    def _as_lost_group(self, source: int, fit: Fit) -> Fit | None:
        """The one substituent with no place to go, as the one R that the other side has and this drawing has not."""
        lost = [name for name in self.names - set(self.templates[source].names) if name.startswith(("R", "Ar"))]
        homeless = [site for site in fit.sites if not self._counterpart(source, site.atom)]
        if len(lost) != 1 or len(homeless) != 1:
            return None
        site = homeless[0]
        pieces = [piece._replace(names=(lost[0],)) if piece.names == (site.name,) else piece for piece in fit.pieces]
        return fit._replace(pieces=pieces, sites=[each for each in fit.sites if each != site])

    def _with_sites(self, source: int, fit: Fit) -> list[Chem.Mol] | None:
        """Each member, with a generic atom wherever a substituent without a name has to go."""
        mols = [template.mol for template in self.templates]
        changed = set()
        for site in fit.sites:
            found = self._counterpart(source, site.atom)
            if not found:
                return None
            mols[found.member] = with_site(mols[found.member], found.atoms[site.atom], site.name, site.kind)
            changed.add(found.member)
        in_the_way = self.floating.intersection(self.templates[source].names)
        return [_without(mol, in_the_way) if member in changed else mol for member, mol in enumerate(mols)]

    def _counterpart(self, source: int, atom: int) -> Counterpart | None:
        """On the other side of the arrow."""
        group = min(self.templates[source].ring_of(atom) or (atom,))
        if (source, group) not in self._counterparts:
            is_product = self.members[source].role is Role.PRODUCT
            self._counterparts[source, group] = [
                each
                for each in counterparts(self.templates[source], atom, self.templates, self.floating)
                if (self.members[each.member].role is Role.PRODUCT) != is_product
            ]
        return next((each for each in self._counterparts[source, group] if atom in each.atoms), None)

    def _readings(self) -> Iterator[tuple[float, str, "Scheme"]]:
        """The scheme as drawn, and then as it may be meant; each with a cost and what to warn of."""
        if not self._counts:
            yield 0.0, "", self
        yield from self._wider

    @cached_property
    def _wider(self) -> list[tuple[float, str, "Scheme"]]:
        found = [(0.0, "", scheme) for scheme in self._counted()]
        for product in self.indices(Role.PRODUCT)[:1]:
            found += [*self._with_any_aryl(product), *self._without_benzo(product)]
        return sorted(found, key=lambda reading: reading[0])

    def _counted(self) -> Iterator["Scheme"]:
        """With each length of a chain such as (CH2)n."""
        for letter in self._counts[:1]:
            for count in _COUNTS:
                made = [filled_in(template, {(letter,): str(count)})[0] for template in self.templates]
                yield self.changed(dict(enumerate(map(Template.of, made))))

    def _with_any_aryl(self, product: int) -> Iterator[tuple[float, str, "Scheme"]]:
        """A benzene ring with an R on it stands for thiophenes too. One without may, but that is marked."""
        template = self.templates[product]
        with_groups = {ring for _, ring in template.ring_groups()}
        for ring in template.mol.GetRingInfo().AtomRings():
            name = f"@ring{ring[0]}"
            ours = template.collapsed(ring, name)
            found = ours and self._counterpart(product, ring[0])
            theirs = found and self.templates[found.member].collapsed(tuple(found.atoms.values()), name)
            if ours and found and theirs:
                doubt = (
                    "" if ring in with_groups else "One of its rings is not the generic scheme's; it was carried over."
                )
                yield (EXACT + 0.5 if doubt else 0.7), doubt, self.changed({product: ours, found.member: theirs})

    def _without_benzo(self, product: int) -> Iterator[tuple[float, str, "Scheme"]]:
        """A fused benzene ring drawn in broken lines may be there or not."""
        template = self.templates[product]
        for ring in template.mol.GetRingInfo().AtomRings():
            ours = template.unfused(ring)
            found = ours and self._counterpart(product, ours[1])
            theirs = found and self.templates[found.member].unfused(tuple(found.atoms.values()))
            if ours and found and theirs:
                doubt = "It lacks a fused ring of the generic scheme, which was left out of its reactant too."
                yield EXACT, doubt, self.changed({product: ours[0], found.member: theirs[0]})

    def changed(self, templates: Mapping[int, Template], *doubts: str) -> "Scheme":
        members = [each._replace(template=templates.get(i, each.template)) for i, each in enumerate(self.members)]
        floating = self.floating.union(*(template.floating for template in templates.values()))
        return Scheme(members, floating, (*self.doubts, *doubts))


def _without(mol: Chem.Mol, names: frozenset[str]) -> Chem.Mol:
    """The floating groups make way, as one may sit on the very atom that is needed."""
    mol = bare(mol)
    for atom in reversed([atom for atom in generic_atoms(mol) if generic_name(atom) in names]):
        for host in atom.GetNeighbors():
            host.SetNoImplicit(False)
        mol.RemoveAtom(atom.GetIdx())
    return mol


def placeless(structure: Structure) -> Structure:
    """A variant's molecules have no box of their own to draw an overlay on."""
    problems = tuple(Problem(problem.message) for problem in structure.problems if not problem.derived)
    return replace(structure, drawing=None, alternatives=(), problems=problems, derived=False)


def _with_names_agreed(members: Sequence[Member]) -> list[Member]:
    """R1 before the arrow and R' after it are one group misprinted or misread, if each is the only odd one."""
    before = {name for member in members if member.role is not Role.PRODUCT for name in member.template.names}
    after = {name for member in members if member.role is Role.PRODUCT for name in member.template.names}
    lost = [name for name in before - after if name[:1] in "RA"]
    gained = list(after - before)
    if len(lost) != 1 or len(gained) != 1 or lost[0][0] != gained[0][0]:
        return list(members)
    return [member._replace(template=member.template.renamed({lost[0]: gained[0]})) for member in members]
