from rxnlens.engine.document import Kind, Role


def contents(figure):
    """Of each role of each reaction: the SMILES of its molecules and the words of its texts."""

    def content(item):
        return item.structure.smiles if item.kind is Kind.MOLECULE else item.text

    return [[[content(item) for item in figure.members(each, role)] for role in Role] for each in figure.reactions]
