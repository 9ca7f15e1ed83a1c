"""A workspace on the toy sample, with a folder of two stories."""

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK

STORIES = {
    "gato.txt": "El gato pequeño duerme cerca del río. El gato bebe leche.\n",
    "pan.txt": "La niña compra pan.\n¿Quién come el pan?\n",
}
RIVER = ("El", "gato", "pequeño", "duerme", "cerca", "del", "río", ".")


def started(parent, stories=STORIES, target=TARGET):
    (parent / "stories").mkdir()
    for name, text in stories.items():
        (parent / "stories" / name).write_text(text, "utf-8")
    return tagbridge.start(parent / "spanish", TREEBANK, SOURCE, target, text=parent / "stories")
