"""The main window and what frames its panels: commands, menus, status, the first screen."""
