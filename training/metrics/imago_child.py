"""Imago, in a process of its own because it aborts on some pictures: a JSON list of paths in, a line for each out."""

import json
import sys

MARK = "molfile:"


def main() -> None:
    from imago import Imago, ImagoException
    from imago.imago_filters import ImagoFilter

    imago = Imago()
    for path in json.load(sys.stdin):
        try:
            imago.load_image_from_file(path)
            imago.filter_image(ImagoFilter.BASIC)
            imago.recognize()
            molfile = imago.molecule
        except ImagoException:
            molfile = ""
        print(f"\n{MARK}{json.dumps(molfile)}", flush=True)


if __name__ == "__main__":
    main()
