"""What the model is asked."""

from dataclasses import dataclass
from pathlib import Path

from rxnlens.engine.errors import InputError
from rxnlens.engine.vlm.answers import schema_of
from rxnlens.engine.vlm.asking import Question
from rxnlens.engine.vlm.marks import MOST_PIXELS, View, marked
from rxnlens.engine.vlm.options import Form, Options

_MARKED = "Each drawn molecule in this figure has a blue box, with its number in the black corner."
_TASK = (
    "List the reactions in the figure as a JSON array, one for each arrow, or [] if there is none. Give each one "
    '"reactants" (before the arrow), "conditions" (along it) and "products" (after it), all three arrays.'
)
_WORDS = (
    'printed words as {"type": "txt", "content": "the words"}, and a compound number that stands alone for a '
    'molecule as {"type": "idt", "content": "2a"}.'
)
PROMPTS = {
    Form.PAPER: f'{_MARKED} {_TASK} Write a boxed molecule as {{"type": "mol", "index": its number}}, {_WORDS}',
    Form.CHECKPOINT: (
        f'{_MARKED} {_TASK} Write a boxed molecule as {{"structure": its number}}, printed words as '
        '{"text": "the words"}, and a compound number that stands alone for a molecule as {"identifier": "2a"}.'
    ),
    Form.BROS: (
        f'{_TASK} Write a drawn molecule as {{"type": "mol", "bbox": [left, top, right, bottom]}}, in thousandths of '
        f"the picture's width and height, {_WORDS}"
    ),
}

CAPTION_PROMPTS = {
    "groups": "List the functional groups of the molecule in this picture, separated by semicolons.",
    "description": "Describe the molecule in this picture in a few sentences.",
    "iupac_name": "Give the IUPAC name of the molecule in this picture, and nothing else.",
    "smiles": "Give the SMILES of the molecule in this picture, and nothing else.",
}
HIGHLIGHT_PROMPT = "Name the functional group that is highlighted in this picture."


@dataclass(frozen=True)
class Manner:
    """How a model is asked about figures. Our trainer leaves it in the model's card."""

    form: Form
    prompt: str
    most_pixels: int = MOST_PIXELS

    @classmethod
    def of(cls, options: Options) -> "Manner":
        card = options.card()
        usual = Form.CHECKPOINT if "rxncaption" in options.model.lower() else Form.PAPER
        form = options.form or Form(card.get("form", usual))
        learnt = card.get("prompt") if card.get("form") == form else None
        prompt = read_prompt(options.prompt) if options.prompt else learnt or PROMPTS[form]
        return cls(form, prompt, card.get("most_pixels", MOST_PIXELS))

    def question(self, view: View) -> Question:
        picture = view.picture if self.form is Form.BROS else marked(view)
        return Question(picture, self.prompt, schema_of(self.form, len(view.molecules)))


def read_prompt(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig").strip()
    except OSError as error:
        raise InputError(str(path), (error.strerror or "cannot be read").lower()) from error
    except UnicodeError as error:
        raise InputError(str(path), "is not UTF-8 text") from error
    if not text:
        raise InputError(str(path), "holds no prompt")
    return text
