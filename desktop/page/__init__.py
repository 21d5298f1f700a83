"""The pages, with boxes and arrows laid over them."""
