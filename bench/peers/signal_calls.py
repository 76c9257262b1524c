def call_of(row: str) -> tuple[str, list, dict]:
    """The kernel, the shapes and the options in an id that src/signals/call.ts has made."""
    _, kernel, *words = row.split("-")
    shapes = [tuple(map(int, word.split("x"))) for word in words if "=" not in word]
    pairs = (word.split("=") for word in words if "=" in word)
    return kernel, shapes, {name: int(value) if value.isdigit() else value for name, value in pairs}
