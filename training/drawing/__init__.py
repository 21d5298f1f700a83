"""The renderer: every training picture is drawn here."""
