"""Reads each export back with a program that did not write it, to [reactants, agents, products] for each reaction.

The molecules are canonical SMILES, as RDKit understands what the other program read.
"""

import csv
import json
import re
import tempfile
import zipfile
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

from indigo import Indigo, IndigoException
from rdkit import Chem, rdBase

INVALID = "invalid"
ROLES = ("reactant", "agent", "product")


def canonical(molecule):
    """Of a SMILES or a molecule. Generic atoms are all alike here: their names have tests of their own."""
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(molecule) if isinstance(molecule, str) else molecule
    if molecule is None:
        return INVALID
    molecule = Chem.RWMol(molecule)
    for atom in list(molecule.GetAtoms()):
        if atom.GetAtomicNum() == 0:
            plain = Chem.Atom(0)
            plain.SetFormalCharge(atom.GetFormalCharge())
            molecule.ReplaceAtom(atom.GetIdx(), plain)
    return Chem.CanonSmiles(Chem.MolToSmiles(molecule))


def understood(molecule):
    try:
        return _understood(molecule)
    except IndigoException as error:
        return f"refused: {error}"


def _understood(molecule):
    """Indigo's own idea of the molecule, through its SMILES writer. A racemic mark would make it unequal."""
    molecule = molecule.clone()
    if any(bond.bondOrder() == 9 for bond in molecule.iterateBonds()):  # dative: its SMILES would have single bonds
        complex_ = Chem.MolFromMolBlock(molecule.molfile(), sanitize=False)
        for ours, theirs in zip(complex_.GetAtoms(), molecule.iterateAtoms(), strict=True):
            if ours.GetAtomicNum():
                ours.SetNoImplicit(True)
                ours.SetNumExplicitHs(theirs.countImplicitHydrogens())
        Chem.SanitizeMol(complex_)
        Chem.AssignStereochemistry(complex_, cleanIt=True, force=True)
        return canonical(complex_)
    smiles, _, extension = molecule.smiles().partition(" ")
    is_racemic = re.search(r"[|,](?:r\b|[&o]\d+:)", re.sub(r"\$.*\$", "", extension))
    in_rings = re.findall(r"[|,]([ct]:\d+(?:,\d+)*)", extension)  # where it puts the E and Z of a ring's double bonds
    return canonical(f"{smiles} |{','.join(in_rings)}|" if in_rings else smiles) + (" racemic" if is_racemic else "")


def sides(reaction):
    members = (reaction.iterateReactants(), reaction.iterateCatalysts(), reaction.iterateProducts())
    return [sorted(map(understood, side)) for side in members]


def toolkit():
    indigo = Indigo()
    indigo.setOption("ignore-stereochemistry-errors", True)
    return indigo


def from_text(text):
    indigo = toolkit()
    return sides(indigo.loadReaction(text))


def from_smiles(text):
    if "->" not in text and "<-" not in text:
        return from_text(text)
    # Indigo knows no dative bond in SMILES.
    smiles, _, extension = text.partition(" ")
    fragments = [
        (role, part) for role, side in enumerate(re.split("(?<!-)>", smiles)) for part in side.split(".") if part
    ]
    salts = re.search(r"f:([\d.,]+)", extension)
    heads = {
        int(n): int(group.split(".")[0]) for group in (salts[1].split(",") if salts else ()) for n in group.split(".")
    }
    compounds = defaultdict(list)
    for number, (role, part) in enumerate(fragments):
        compounds[role, heads.get(number, number)].append(part)
    return [sorted(canonical(".".join(parts)) for (r, _), parts in compounds.items() if r == role) for role in range(3)]


def read_rxn(paths):
    return [from_text(path.read_text()) for path in paths]


def read_rdf(paths):
    indigo = toolkit()
    return [sides(record) for record in indigo.iterateRDFile(str(paths[0]))]


def read_sdf(paths):
    indigo, reactions = toolkit(), defaultdict(lambda: [[], [], []])
    for record in indigo.iterateSDFile(str(paths[0])):
        if record.getProperty("ROLE") in ROLES:
            reactions[record.getProperty("REACTION_ID")][ROLES.index(record.getProperty("ROLE"))].append(
                understood(record)
            )
    return [list(map(sorted, reaction)) for reaction in reactions.values()]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_csv(paths):
    return [from_smiles(row["reaction_smiles"]) for row in rows(paths[0]) if row["reaction_smiles"]]


def read_smi(paths):
    return [from_smiles(line.split("\t")[0]) for line in paths[0].read_text().splitlines()]


def read_json(paths):
    documents = json.loads(paths[0].read_bytes())["documents"]
    drawn = (reaction for document in documents for figure in document["figures"] for reaction in figure["reactions"])
    entries = (entry for reaction in drawn for entry in (reaction, *reaction["variants"]))
    return [from_smiles(entry["reaction_smiles"]) for entry in entries if "reaction_smiles" in entry]


def cdxml_steps(path):
    """A document for each reaction, because Indigo merges all that one holds."""
    root = ElementTree.parse(path).getroot()
    page = root.find("page")
    root.remove(page)
    by_id = {element.get("id"): element for element in page}
    for scheme in page.iter("scheme"):
        roles = ("Reactants", "ObjectsAboveArrow", "Products", "Arrows")
        single = deepcopy(root)
        members = [by_id[number] for role in roles for number in scheme[0].get(f"ReactionStep{role}", "").split()]
        ElementTree.SubElement(single, "page").extend([*members, scheme])
        yield '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(single, encoding="unicode")


def read_cdxml(paths):
    return [from_text(text) for text in cdxml_steps(paths[0])]


def read_eln(paths):
    from rocrate.rocrate import ROCrate

    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(paths[0]) as archive:
        archive.extractall(folder)
        (root,) = Path(folder).iterdir()
        entries = (entity for entity in ROCrate(root).data_entities if entity.type == "Dataset")
        files = (part for entry in entries for part in entry["hasPart"])
        return read_rxn(root / file.id for file in files if file["encodingFormat"] == "chemical/x-mdl-rxnfile")


def ord_dataset(path):
    from ord_schema import message_helpers, validations
    from ord_schema.proto import dataset_pb2

    dataset = message_helpers.load_message(str(path), dataset_pb2.Dataset)
    options = validations.ValidationOptions(require_provenance=True, allow_reaction_smiles_only=False)
    validations.validate_message(dataset, options=options)
    return dataset


def read_pbtxt(paths):
    def molecules(compounds):
        first = (compound.identifiers[0] for compound in compounds)
        return sorted(canonical(each.value) for each in first if each.type != each.NAME)

    def reaction(message):
        agents = [each for name, entry in message.inputs.items() if name != "reactants" for each in entry.components]
        return list(map(molecules, (message.inputs["reactants"].components, agents, message.outcomes[0].products)))

    return list(map(reaction, ord_dataset(paths[0]).reactions))


READERS = {f".{name[5:]}": reader for name, reader in list(globals().items()) if name.startswith("read_")}
